"""The fast path of the built-in recognisers: int8 OpenVINO graphs, built straight from a checkpoint's weights."""
