"""The engine that runs a Hugging Face model in this process, and its arithmetic."""

DECODING_VERSION = 1
"""Part of a stored reply's key. tests/llm/test_decoding_version.py fails until a change that
alters replies raises it."""
