"""Every call to a model, and the record of every run."""
