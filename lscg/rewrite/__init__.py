"""Rewriting text so that it holds no forbidden word."""
