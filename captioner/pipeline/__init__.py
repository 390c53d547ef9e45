"""From sound to segments."""
