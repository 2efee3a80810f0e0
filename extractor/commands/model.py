"""`scrapy model`."""

from __future__ import annotations

import argparse
import os
import signal
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from extractor import cli
from extractor.checked import Checked
from extractor.errors import ExtractorError, InputError

if TYPE_CHECKING:
    from extractor.llm.local import LocalModel

NAME = "smollm2"
REPOSITORY = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
PORT = 11434


class Command(cli.Command):
    """Set up a small model and serve it on loopback until Ctrl-C.

    The first call fetches about 3.5 GB of weights from Hugging Face, and Ollama from conda-forge
    if it is not on PATH. Later calls start at once.

    Examples:
      scrapy model
      scrapy crawl items -a seeds=urls.json -a schema=event.json -s EXTRACTOR_PROFILE=local_llm
    """

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        add = parser.add_argument
        add("--port", type=int, default=PORT, help="the port on 127.0.0.1 (default: %(default)s)")
        add("--dir", type=Path, help="where the program and the weights go (default: model, in the state folder)")
        add("--name", default=NAME, help="what the server calls the model (default: %(default)s)")
        add("--repository", default=REPOSITORY, help="a Hugging Face model in one safetensors file")
        add("--threads", type=int, default=_cores(), help="cores for a newly set-up model (default: %(default)s)")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        model = self._model(args, opts)
        if (served := model.served()) is not None:
            if model.name not in served:
                raise ExtractorError(f"an Ollama server without {model.name} uses port {model.port}; try --port")
            _announce(model, "is already served")
            return
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            model.folder.mkdir(parents=True, exist_ok=True)
            with suppress(KeyboardInterrupt):
                _serve(model)
        except OSError as error:
            raise ExtractorError(f"the model cannot be set up in {model.folder}: {error}") from error

    def _model(self, args: list[str], opts: argparse.Namespace) -> LocalModel:
        from extractor.chain.options import DEFAULTS
        from extractor.llm.local import LocalModel

        if args:
            raise InputError(f"model takes no arguments, only options; see --help (got {args[0]!r})")
        if not 0 < opts.port < 65536 or opts.threads < 1:
            raise InputError("--port must be from 1 to 65535, and --threads 1 or more")
        settings = Checked(self.settings.copy_to_dict(), DEFAULTS)
        return LocalModel(
            folder=(opts.dir or Path(settings.text("EXTRACTOR_STATE_DIR"), "model")).expanduser().absolute(),
            name=opts.name,
            repository=opts.repository,
            port=opts.port,
            context=settings.whole("EXTRACTOR_LLM_CONTEXT", 2048),
            threads=opts.threads,
            say=partial(print, flush=True),
        )


def _serve(model: LocalModel) -> None:
    program = model.program()
    with model.server(program) as process:
        if model.name not in (model.served() or ()):
            model.install(program)
        _announce(model, "is served until Ctrl-C")
        if process.wait():
            raise ExtractorError(f"the server stopped; see {model.folder / 'server.log'}")


def _announce(model: LocalModel, state: str) -> None:
    flags = "-s EXTRACTOR_PROFILE=local_llm"
    flags += f" -s OPENAI_BASE_URL={model.origin}/v1" * (model.port != PORT)
    flags += f" -s EXTRACTOR_LLM_MODEL={model.name}" * (model.name != NAME)
    model.say(f"{model.name} {state} at {model.origin}/v1\nAdd to a crawl: {flags}")


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
