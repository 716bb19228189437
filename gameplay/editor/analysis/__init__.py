"""Background solving, rating and rendering of the edited level."""
