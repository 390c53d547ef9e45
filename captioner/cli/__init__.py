"""The command line: it asks for a job and shows its events."""
