"""The window: it asks for a job and shows its events."""
