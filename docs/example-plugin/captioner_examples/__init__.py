"""One small plugin for each of Captioner's hooks."""
