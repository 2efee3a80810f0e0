"""Setting up and serving a small model on this machine, with Ollama."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path

from extractor.errors import ExtractorError

_FILES = (
    "config.json",
    "generation_config.json",
    "special_tokens_map.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "model.safetensors",
)
_START_SECONDS = 60
_STOP_SECONDS = 10
_NO_OLLAMA = "Ollama is not installed. Install it from https://ollama.com/download, or micromamba, which can fetch it."


@dataclass(frozen=True, kw_only=True)
class LocalModel:
    """Everything that is fetched lives in `folder`. `say` tells the user of each slow step."""

    folder: Path
    name: str
    repository: str
    port: int
    context: int
    threads: int
    say: Callable[[str], None]

    @property
    def origin(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def served(self) -> list[str] | None:
        """The models of the Ollama server on the port; None if there is no such server."""
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with direct.open(f"{self.origin}/api/tags", timeout=5) as reply:
                return [model["name"].removesuffix(":latest") for model in json.load(reply)["models"] or ()]
        except (OSError, HTTPException, ValueError, LookupError, TypeError):
            return None

    def program(self) -> str:
        """Ollama from PATH, else conda-forge's build, fetched once."""
        own = self.folder / "ollama"
        if found := shutil.which("ollama") or shutil.which("ollama", path=own / "bin"):
            return found
        if not (micromamba := shutil.which("micromamba")):
            raise ExtractorError(_NO_OLLAMA)
        self.say(f"Installing Ollama from conda-forge into {own}")
        self._run(micromamba, "create", "-q", "-y", "-p", str(own), "-c", "conda-forge", "ollama=*=cpu*")
        return str(own / "bin" / "ollama")

    @contextmanager
    def server(self, program: str) -> Iterator[subprocess.Popen[bytes]]:
        """A server on loopback that ends with the block."""
        log = self.folder / "server.log"
        with log.open("wb") as output:
            process = subprocess.Popen([program, "serve"], env=self._environment(), stdout=output, stderr=output)
        try:
            deadline = time.monotonic() + _START_SECONDS
            while self.served() is None:
                if process.poll() is not None or time.monotonic() > deadline:
                    raise ExtractorError(f"Ollama did not start on port {self.port}: {_last_line(log)} (see {log})")
                time.sleep(0.1)
            yield process
        finally:
            process.terminate()
            try:
                process.wait(_STOP_SECONDS)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()

    def install(self, program: str) -> None:
        """Fetch the weights and hand them to the running server, at 8 bits."""
        weights = self.folder / "downloads" / self.repository.replace("/", "--")
        weights.mkdir(parents=True, exist_ok=True)
        for name in _FILES:
            if not (weights / name).exists():
                self.say(f"Fetching {self.repository}/{name}")
                self._download(name, weights / name)
        recipe = self.folder / "Modelfile"
        recipe.write_text(f"FROM ./downloads/{weights.name}\nPARAMETER num_thread {self.threads}\n", encoding="utf-8")
        self.say("Converting the weights, which takes a few minutes")
        self._run(program, "create", self.name, "-q", "q8_0", "-f", str(recipe))
        shutil.rmtree(weights)

    def _download(self, name: str, target: Path) -> None:
        hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
        url, draft = f"{hub}/{self.repository}/resolve/main/{name}", target.with_suffix(".part")
        try:
            with urllib.request.urlopen(url, timeout=120) as reply, draft.open("wb") as file:
                shutil.copyfileobj(reply, file, 1 << 20)
                if file.tell() < int(reply.headers.get("Content-Length") or 0):
                    raise OSError("the connection closed early")
        except (OSError, HTTPException) as error:
            raise ExtractorError(f"{url} cannot be fetched: {error}") from error
        draft.replace(target)

    def _run(self, *command: str) -> None:
        log = self.folder / "setup.log"
        with log.open("wb") as output:
            status = subprocess.call(command, env=self._environment(), stdout=output, stderr=output)
        if status:
            raise ExtractorError(f"{Path(command[0]).name} {command[1]} failed: {_last_line(log)} (see {log})")

    def _environment(self) -> dict[str, str]:
        return {
            **os.environ,
            "OLLAMA_HOST": f"127.0.0.1:{self.port}",
            "OLLAMA_MODELS": str(self.folder / "models"),
            "OLLAMA_CONTEXT_LENGTH": str(self.context),
            "OLLAMA_NO_CLOUD": "1",
        }


def _last_line(log: Path) -> str:
    return log.read_text("utf-8", "replace").strip().rpartition("\n")[2][-300:] or "it said nothing"
