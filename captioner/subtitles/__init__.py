"""Words to cues, profiles and their checks, and subtitle formats."""
