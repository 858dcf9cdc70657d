"""Getting and reading the corpus, its definitions and the challenge samples."""
