"""Finding a user's own schema: a JSON Schema anywhere, or a pydantic class in a file or a module."""

from __future__ import annotations

import hashlib
import importlib
import importlib.util
import io
import json
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from pydantic import BaseModel, PydanticUndefinedAnnotation, PydanticUserError, RootModel

from extractor.decoding import as_text
from extractor.errors import InputError
from extractor.schemas.fields import describe, is_model
from extractor.schemas.json_schema import build_model
from extractor.sources import local_path, name_of, open_source, scheme_of

MAX_SCHEMA_BYTES = 1 << 20
_FORMS = "product, article, job, a JSON Schema (a file, a URL or inline JSON), models.py:Event or pkg.mod:Event"
_CLASS = re.compile(r"(?P<file>.+\.py)(?::(?P<in_file>[\w.]*))?|(?P<module>\w[\w.]*):(?P<in_module>[\w.]+)")
# Strings are matched only to be kept as they are.
_LOOSE_JSON = re.compile(r'("(?:[^"\\]|\\.)*+")|(?://|```)[^\n]*|/\*.*?(?:\*/|\Z)|,(?=\s*+[}\]])', re.DOTALL)


def load_custom(schema: str | Mapping[str, Any], settings: Mapping[Any, Any]) -> type[BaseModel]:
    """The class for a schema that is not built in, checked to be one that items can be made of."""
    model = _load(schema.strip(), settings) if isinstance(schema, str) else build_model(schema, "Item")
    fields = describe(model)
    if not fields or issubclass(model, RootModel):
        raise InputError(f"the schema {model.__name__} has no named fields")
    if any(field.key == "_meta" for field in fields):
        raise InputError(f"the schema {model.__name__} has a field _meta, a name kept for where an item came from")
    return model


def _load(spec: str, settings: Mapping[Any, Any]) -> type[BaseModel]:
    if spec.startswith(("{", "[")):
        return build_model(_parse(spec, "the inline schema"), "Item")
    if match := _CLASS.fullmatch(spec):
        if scheme_of(spec):
            raise InputError("Python code is not run from a URL: give a local file, or a JSON Schema")
        if match["file"]:
            return _class_in(_import_file(local_path(match["file"])), match["in_file"], match["file"])
        return _class_in(_import_module(match["module"]), match["in_module"], match["module"])
    if re.fullmatch(r"[\w.-]{0,100}", spec) and not spec.endswith(".json") and not local_path(spec).is_file():
        raise InputError(f"unknown schema {spec!r}: use {_FORMS}")
    name = name_of(spec)
    with open_source(spec, settings) as stream:
        data = stream.read(MAX_SCHEMA_BYTES + 1)
    if len(data) > MAX_SCHEMA_BYTES:
        raise InputError(f"the schema {name} is larger than {MAX_SCHEMA_BYTES >> 20} MB")
    return build_model(_parse(as_text(io.BytesIO(data)).read(), name), Path(name).name.partition(".")[0])


def _parse(text: str, name: str) -> Any:
    """JSON, with the comments and trailing commas that editors allow in it."""
    if not text.strip():
        raise InputError(f"{name} is empty")
    for _ in range(2):  # a comma may come to trail only once a comment is gone
        text = _LOOSE_JSON.sub(lambda match: match[1] or re.sub(r".", " ", match[0]), text)
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{name} is not valid JSON: {error.msg} at line {error.lineno}, column {error.colno}"
        ) from None
    except (RecursionError, ValueError):
        raise InputError(f"{name} is nested too deeply, or holds a number that is too long") from None


@contextmanager
def _importing(name: str, folder: Path) -> Iterator[None]:
    """Let the user's code import its neighbours, and report whatever it raises in one line."""
    sys.path.append(str(folder))
    try:
        yield
    except Exception as error:
        raise InputError(f"cannot import {name}: {type(error).__name__}: {error}") from error
    finally:
        sys.path.remove(str(folder))


def _import_module(name: str) -> ModuleType:
    with _importing(name, Path.cwd()):
        return importlib.import_module(name)


def _import_file(path: Path) -> ModuleType:
    if not path.is_file():
        raise InputError(f"there is no file {path}")
    # Its own name might be that of a module in use, such as "types".
    name = "extractor_schema_" + hashlib.sha256(bytes(path)).hexdigest()[:12]
    spec = importlib.util.spec_from_file_location(name, path)
    if spec is None or spec.loader is None:
        raise InputError(f"cannot import {path}")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    with _importing(str(path), path.parent):
        spec.loader.exec_module(module)
    return module


def _class_in(module: ModuleType, name: str | None, where: str) -> type[BaseModel]:
    own = [key for key, value in vars(module).items() if is_model(value) and value.__module__ == module.__name__]
    choices = f"its pydantic classes are {', '.join(own)}" if own else "it defines no pydantic class"
    if not name and len(own) != 1:
        raise InputError(f"name the class, as in {where}:Event; {choices}")
    found: Any = module
    for part in (name or own[0]).split("."):
        found = getattr(found, part, None)
    if not is_model(found):
        problem = f"{where} has no {name}" if found is None else f"{name} in {where} is not a pydantic class"
        raise InputError(f"{problem}; {choices}")
    try:
        found.model_rebuild()
    except (PydanticUndefinedAnnotation, PydanticUserError) as error:
        raise InputError(f"the class {found.__name__} in {where} is incomplete: {error.message}") from error
    return found
