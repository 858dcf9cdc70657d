"""The trained judge: a small head on the middle layers of a language model."""
