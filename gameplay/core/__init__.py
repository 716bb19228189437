"""The contracts between a game and the engine, and the value types that they share."""
