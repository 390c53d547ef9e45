"""Frozen values that every other package shares. Times are integer milliseconds."""
