"""Engines that answer prompts, and the parsing of their answers."""
