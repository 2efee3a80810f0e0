"""One of our commands in a child process.

A reactor runs once, and Scrapy takes over logging and signals. In a child, none of that touches the caller.
"""

from __future__ import annotations

import io
import os
import pickle
import re
import shutil
import subprocess
import sys
import tempfile
import weakref
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

import cloudpickle
import psutil
from pydantic import BaseModel

from extractor.errors import ExtractorError, InputError
from extractor.extractors.registry import type_of

CALL_FILE, STARTED_FILE, ITEMS_ENDING = "call.pickle", "started.pickle", ".jsonl"
STOP_SECONDS = 5
"""How long a crawl has to end in order, once it is asked to."""
POLL_SECONDS = 0.02
_ERROR = re.compile(r"^error: (.*)", re.MULTILINE | re.DOTALL)
_LOG_TAIL = 1 << 16


class Child:
    """`command` is what would follow `scrapy`. `schema` may be any class, also one that a notebook has defined."""

    def __init__(self, command: Sequence[str], settings: Mapping[str, Any], schema: type[BaseModel] | None) -> None:
        module = _module_out_of_reach(schema)
        call = _pickled((list(command), dict(settings), schema, schema and type_of(schema)), module)
        self.folder = Path(tempfile.mkdtemp(prefix="extractor-"))
        (self.folder / CALL_FILE).write_bytes(call)
        neighbours = [str(Path(module.__file__ or "").parent), "."] if module else []
        search_path = os.pathsep.join(str(Path(entry).absolute()) for entry in [*sys.path, *neighbours])
        with (self.folder / "output").open("wb") as output, (self.folder / "log").open("wb") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "extractor.python_api.child", self.folder],
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=log,
                env=os.environ | {"PYTHONPATH": search_path},
                start_new_session=True,  # Ctrl-C is for the caller to handle
            )
        self.remove = weakref.finalize(self, _remove, self._process, self.folder, os.getpid())
        """Ends the process and deletes its files. It also runs when this object goes, and at exit."""

    @property
    def status(self) -> int | None:
        """The exit status; None while it runs."""
        return self._process.poll()

    def stop(self) -> None:
        """Ask it to end, and do not wait."""
        _ask_to_stop(self._process)

    def wait(self) -> None:
        """Stop it, and wait until it and its browser have gone."""
        _end(self._process)

    def output(self) -> str:
        return (self.folder / "output").read_text(errors="replace")

    def log(self) -> str:
        """The end of its standard error."""
        with (self.folder / "log").open("rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - _LOG_TAIL))
            return file.read().decode(errors="replace")

    def check(self) -> None:
        """Raise what made it fail. Status 3, for a seed that is not complete, is no failure."""
        if self.status not in (0, 3):
            found = _ERROR.search(log := self.log())
            message = found[1].strip() if found else f"the crawl ended with status {self.status}:\n{log[-2000:]}"
            raise (InputError if self.status == 2 else ExtractorError)(message)


def _module_out_of_reach(schema: type[BaseModel] | None) -> ModuleType | None:
    """The class's module, if it was loaded from a file that the child could not import."""
    module = sys.modules.get(schema.__module__) if schema else None
    if module is None or not getattr(module, "__file__", None):
        return None
    top = module.__name__.partition(".")[0]
    return None if top in ("extractor", "__main__") or PathFinder.find_spec(top) else module


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, obj: Any) -> Any:
        """A class made in a function holds all of that function's variables, which it needs only until it is built."""
        is_model = isinstance(obj, type) and issubclass(obj, BaseModel) and obj is not BaseModel
        if is_model:
            obj.model_rebuild(raise_errors=False)
        reduced = super().reducer_override(obj)
        if is_model and reduced is not NotImplemented:
            reduced[2][0]["__pydantic_parent_namespace__"] = None
        return reduced


def _pickled(call: Any, by_value: ModuleType | None) -> bytes:
    with ExitStack() as stack:
        if by_value:
            cloudpickle.register_pickle_by_value(by_value)
            stack.callback(cloudpickle.unregister_pickle_by_value, by_value)
        try:
            _Pickler(file := io.BytesIO()).dump(call)
            return file.getvalue()
        except (pickle.PicklingError, TypeError) as error:
            raise InputError(f"the schema and the settings must be fit to pickle: {error}") from error


def kill_family(pid: int) -> None:
    """The browser is in a process group of its own, so it is found by descent."""
    with suppress(psutil.NoSuchProcess):
        root = psutil.Process(pid)
        for process in [*root.children(recursive=True), root]:
            with suppress(psutil.NoSuchProcess):
                process.kill()


def _ask_to_stop(process: subprocess.Popen[bytes]) -> None:
    """Closing is not enough where the caller has forked, since the copy holds the pipe open."""
    assert process.stdin
    if not process.stdin.closed:
        with suppress(OSError), process.stdin:
            process.stdin.write(b"\n")


def _end(process: subprocess.Popen[bytes]) -> None:
    _ask_to_stop(process)
    try:
        process.wait(STOP_SECONDS + 2)
    except subprocess.TimeoutExpired:
        kill_family(process.pid)
        process.wait()


def _remove(process: subprocess.Popen[bytes], folder: Path, owner: int) -> None:
    if os.getpid() == owner:
        _end(process)
        shutil.rmtree(folder, ignore_errors=True)
