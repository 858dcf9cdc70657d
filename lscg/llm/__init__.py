"""Engines that answer prompts, and the parsing of their answers."""

DEFAULT_TIMEOUT_S = 600
