"""A Scrapy Request as the plain data that a task stores, and back."""

from __future__ import annotations

import base64
import dataclasses
import io
import pickle
import sys
from enum import Enum
from typing import Any

import orjson
import scrapy
from pydantic import BaseModel
from scrapy import Request, Spider
from scrapy.utils.misc import load_object
from scrapy.utils.request import request_from_dict

from extractor.state.tasks import Task

STATE = "extractor"
"""The key in `meta` of a request's Task, and of its RequestState from when it leaves the scheduler."""

_DEFAULTS = {"method": "GET", "encoding": "utf-8"}
_DATA_MODULES = ("datetime", "decimal", "fractions", "uuid", "collections", "scrapy_playwright.page")
_DATA_BUILTINS = ("set", "frozenset", "complex", "bytearray", "range", "list", "dict", "int")


class NotStorable(Exception):
    """The request lives only as long as the process that made it."""


class RequestCodec:
    """What JSON cannot hold is pickled, as under Scrapy's own JOBDIR."""

    def __init__(self, spider: Spider, *, trusted: bool) -> None:
        """Unless the store is `trusted`, its pickles may hold data classes only, so that it cannot run code here."""
        self._spider, self._trusted = spider, trusted

    def dump(self, request: Request) -> dict[str, Any]:
        """What is not at its default, without the URL. Raises NotStorable."""
        try:
            whole = request.to_dict(spider=self._spider)
        except ValueError as error:
            raise NotStorable("its callback or errback is not a method of the spider") from error
        del whole["url"]
        whole["meta"] = {name: value for name, value in whole["meta"].items() if name != STATE}
        whole["body"] = whole["body"].decode("latin-1")
        whole["headers"] = {
            k.decode("latin-1"): [v.decode("latin-1") for v in vs] for k, vs in whole["headers"].items()
        }
        given = {name: value for name, value in whole.items() if value and value != _DEFAULTS.get(name)}
        if odd := {name: value for name, value in given.items() if not _is_json(value)}:
            given = {name: value for name, value in given.items() if name not in odd} | {"pickle": self._pickled(odd)}
        return given

    def load(self, task: Task) -> Request:
        """Raises NotStorable if it was never stored, or names what the spider no longer has."""
        given = dict(task.request or {})
        if reason := given.get("not_stored"):
            raise NotStorable(reason)
        if pickled := given.pop("pickle", None):
            given |= self._unpickled(base64.b64decode(pickled))
        headers = given.get("headers", {}).items()
        given["headers"] = {k.encode("latin-1"): [v.encode("latin-1") for v in vs] for k, vs in headers}
        given |= {"url": task.url, "body": given.get("body", "").encode("latin-1")}
        try:
            if "_class" in given and not issubclass(load_object(given["_class"]), Request):
                raise ValueError(f"{given['_class']} is not a request class")
            return request_from_dict(given, spider=self._spider)
        except (ValueError, TypeError, ImportError, NameError) as error:
            raise NotStorable(str(error)) from error

    def _pickled(self, values: dict[str, Any]) -> str:
        try:
            data = pickle.dumps(values, protocol=5)
        except (pickle.PicklingError, TypeError, AttributeError) as error:
            raise NotStorable(f"its {' or '.join(values)} cannot be pickled: {error}") from error
        self._unpickled(data)
        return base64.b64encode(data).decode()

    def _unpickled(self, data: bytes) -> Any:
        try:
            return pickle.loads(data) if self._trusted else _DataUnpickler(io.BytesIO(data)).load()
        except (pickle.UnpicklingError, AttributeError, ImportError, TypeError, RecursionError) as error:
            raise NotStorable(f"its data cannot be unpickled: {error}") from error


class _DataUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        found = getattr(sys.modules.get(module), name, None)
        if isinstance(found, type) and (
            module in _DATA_MODULES
            or (module == "builtins" and name in _DATA_BUILTINS)
            or issubclass(found, scrapy.Item | BaseModel | Enum | tuple)
            or dataclasses.is_dataclass(found)
        ):
            return found
        raise pickle.UnpicklingError(f"{module}.{name} is not a data class")


def _is_json(value: Any) -> bool:
    """Whether JSON gives back the same: a tuple, a Decimal or a subclass of dict would change."""
    if type(value) is dict:
        return all(type(name) is str and _is_json(inner) for name, inner in value.items())
    if type(value) is list:
        return all(map(_is_json, value))
    try:
        return type(value) in (str, int, float, bool, type(None)) and orjson.loads(orjson.dumps(value)) == value
    except orjson.JSONEncodeError:  # a huge number, or half a surrogate pair
        return False
