"""The filter for rules in prose, and its training."""
