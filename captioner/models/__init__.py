"""Finding, downloading and running checkpoints."""
