"""A variant's levels: file formats, unread keys and skin selection."""
