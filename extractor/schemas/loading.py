"""Turning what a user names as a schema into a pydantic class."""

from __future__ import annotations

from pydantic import BaseModel

from extractor.errors import InputError
from extractor.schemas.builtin import Article, JobPosting, Product

BUILT_IN: dict[str, type[BaseModel]] = {"product": Product, "article": Article, "job": JobPosting}


def load_schema(schema: str | type[BaseModel]) -> type[BaseModel]:
    """The class that `schema` names."""
    if not isinstance(schema, str):
        return schema
    if schema not in BUILT_IN:
        raise InputError(f"unknown schema {schema!r}")
    return BUILT_IN[schema]
