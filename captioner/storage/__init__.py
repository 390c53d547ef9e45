"""Folders, atomic writes, settings and journals."""
