"""The flow of an ad, and the screens that only an ad carries."""
