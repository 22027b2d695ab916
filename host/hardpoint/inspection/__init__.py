"""Looking into a mod that has failed or stands still: its frames and its values."""
