"""Pools of natural-language rules."""
