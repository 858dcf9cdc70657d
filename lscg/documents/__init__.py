"""A document's prose as spans with their offsets, and the way to put changed prose back."""
