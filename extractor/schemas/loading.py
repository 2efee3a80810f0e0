"""Turning what a user names as a schema into a pydantic class."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel

from extractor.errors import InputError
from extractor.schemas.builtin import Article, JobPosting, Product
from extractor.schemas.fields import is_model

NAMED: dict[str, type[BaseModel]] = {"product": Product, "article": Article, "job": JobPosting}
"""The built-in types, and those that a user has registered."""
_OTHER_NAMES = {"products": "product", "articles": "article", "jobs": "job", "jobposting": "job"}


def load_schema(
    schema: str | Mapping[str, Any] | type[BaseModel], settings: Mapping[Any, Any] | None = None
) -> type[BaseModel]:
    """The class that `schema` names.

    That is a built-in name, a pydantic class, `models.py:Event`, `pkg.mod:Event`, or a JSON Schema as a file, a URL,
    inline JSON or a dict. `settings` may hold the AWS_* values for an s3:// URL.
    """
    if is_model(schema):
        return schema
    if isinstance(schema, str):
        name = schema.strip().lower()
        if named := NAMED.get(_OTHER_NAMES.get(name, name)):
            return named
    elif not isinstance(schema, Mapping):
        raise InputError(f"a schema is a name, a JSON Schema or a pydantic class, not {schema!r}")
    from extractor.schemas.custom import load_custom  # the built-in names need none of its imports

    return load_custom(schema, settings or {})
