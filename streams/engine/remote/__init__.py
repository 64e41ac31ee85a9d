"""The model `remote`: each window is uploaded to an OpenAI-compatible service."""
