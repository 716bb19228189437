"""`playable record`: plays the game off screen to produce a video or store screenshots."""
