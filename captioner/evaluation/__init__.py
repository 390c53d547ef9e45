"""Pairing, normalising, significance, correlation and reports."""
