"""Data that ships with Captioner."""

from pathlib import Path

FOLDER = Path(__file__).parent
SAMPLE_CLIP = FOLDER / "sample" / "sample.opus"
SAMPLE_TEXT = FOLDER / "sample" / "sample.txt"
