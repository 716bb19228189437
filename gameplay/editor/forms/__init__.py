"""The editor's forms, derived from the variant's schema and the games' options."""
