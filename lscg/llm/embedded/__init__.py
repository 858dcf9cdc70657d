"""The engine that runs a Hugging Face model in this process, and its arithmetic."""
