"""What the built-in recognisers share on either side of their networks."""
