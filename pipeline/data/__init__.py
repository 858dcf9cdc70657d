"""The corpus, the test sentences, their pools, and CommonNet."""
