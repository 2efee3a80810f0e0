"""The released path of `Document`."""

from extractor.dom.document import Document

__all__ = ["Document"]
