"""The Live page, the overlay and the tray."""
