"""Language tags, line breaking, hyphenation and translation sheets."""
