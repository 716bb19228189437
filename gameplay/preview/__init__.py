"""The preview server: the built ad in a phone frame, or served to a real phone."""
