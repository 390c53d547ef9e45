"""The Files page: recordings in, subtitles out."""
