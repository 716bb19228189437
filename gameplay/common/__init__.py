"""Infrastructure for the tools: atomic files, JSON parsing, parallel work and progress."""
