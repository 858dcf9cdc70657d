"""Filters, which narrow a pool of constraints to a shortlist."""
