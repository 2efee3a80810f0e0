"""The built-in item types, and a user's own."""

from extractor.schemas.builtin import Article, JobPosting, Product
from extractor.schemas.fields import FieldSpec, Find, describe
from extractor.schemas.loading import load_schema

__all__ = ["Article", "FieldSpec", "Find", "JobPosting", "Product", "describe", "load_schema"]
