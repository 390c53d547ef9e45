"""One module for each subtitle format, with `write` and, where it can be read, `read`."""
