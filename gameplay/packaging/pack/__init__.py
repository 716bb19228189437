"""The delivery zip: every creative for every network, a CSV listing and a review page."""
