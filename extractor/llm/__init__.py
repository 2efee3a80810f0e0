"""Asking a model behind any OpenAI-compatible server. The model points and copies; code parses and checks."""

from extractor.llm.errors import ModelError, ModelStopped

__all__ = ["ModelError", "ModelStopped"]
