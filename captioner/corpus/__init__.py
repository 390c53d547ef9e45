"""Manifests, ratings, splits and training plans."""
