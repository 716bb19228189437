"""A variant's `scene`: the keys of its layers, and the rules that depend on the kind of layer."""
