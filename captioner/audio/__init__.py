"""Decoding, capture and speech detection."""
