"""`scrapy model`, with stand-ins for Ollama, micromamba and the model hub."""

import signal
import socket
import subprocess
import sys

import pytest

from tests.support.crawls import ROOT, SCRAPY, environment

OLLAMA = """
import json, os, pathlib, sys
from http.server import BaseHTTPRequestHandler, HTTPServer
models = pathlib.Path(os.environ["OLLAMA_MODELS"])
models.mkdir(exist_ok=True)
if sys.argv[1] == "create":
    recipe = pathlib.Path(sys.argv[-1])
    weights = recipe.parent / recipe.read_text().split()[1] / "model.safetensors"
    sys.exit(not (models / sys.argv[2]).write_bytes(weights.read_bytes()))
class Tags(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"models": [{"name": f"{p.name}:latest"} for p in models.iterdir()]}).encode())
host, port = os.environ["OLLAMA_HOST"].split(":")
assert host == "127.0.0.1"
HTTPServer((host, int(port)), Tags).serve_forever()
"""
MICROMAMBA = f"""
import pathlib, sys
program = pathlib.Path(sys.argv[sys.argv.index("-p") + 1], "bin", "ollama")
program.parent.mkdir(parents=True)
program.write_text("#!" + sys.executable + {OLLAMA!r})
program.chmod(0o755)
"""


@pytest.fixture
def port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def start(folder, port, hub, **programs):
    for name, code in programs.items():
        (folder / name).write_text(f"#!{sys.executable}{code}")
        (folder / name).chmod(0o755)
    command = [*SCRAPY, "model", "--port", str(port), "--dir", str(folder / "my model")]
    env = environment(PATH=folder, HF_ENDPOINT=hub.origin)
    return subprocess.Popen(command, cwd=ROOT, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def test_it_sets_up_once_and_serves_until_it_is_stopped(tmp_path, port, serve):
    hub = serve({"*": "weights"})
    for _ in range(2):
        with start(tmp_path, port, hub, micromamba=MICROMAMBA) as process:
            try:
                flags = next(line for line in process.stdout if line.startswith(("Add to a crawl", "error")))
            finally:
                process.send_signal(signal.SIGTERM)
        assert f"EXTRACTOR_PROFILE=local_llm -s OPENAI_BASE_URL=http://127.0.0.1:{port}/v1" in flags
        assert (process.returncode, len(hub.log)) == (0, 6)
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection(("127.0.0.1", port))


@pytest.mark.parametrize(
    ("programs", "cause"), [({}, "Install it from"), ({"ollama": OLLAMA}, "config.json cannot be fetched")]
)
def test_it_says_what_is_missing(tmp_path, port, serve, programs, cause):
    process = start(tmp_path, port, serve({}), **programs)
    assert cause in process.communicate(timeout=120)[0]
    assert process.returncode == 1
