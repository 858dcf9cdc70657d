"""One module per DVC stage: read, call, validate, write."""
