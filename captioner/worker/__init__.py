"""Long-lived processes that hold the models."""
