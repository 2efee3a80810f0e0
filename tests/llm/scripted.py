"""An OpenAI-compatible server on loopback that answers as it is told to, rightly or wrongly.

    with ScriptedModel(read, script=[status(429), invents(price="1.00")]) as model:
        ...  # OPENAI_BASE_URL=model.url

`read` turns one record's text into the right answer. Each call takes the next behaviour of `script`, then `then`.
"""

import json
import re
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

USAGE = {"prompt_tokens": 400, "completion_tokens": 50}


@dataclass
class Call:
    """One request, and the answer that a good model would give."""

    body: dict
    headers: dict
    read: object
    path: str = ""

    @property
    def question(self):
        """The message about the page: the last one that is not a complaint."""
        asked = [message["content"] for message in self.body["messages"] if message["role"] == "user"]
        return next(text for text in reversed(asked) if not text.startswith("That is not right"))

    @property
    def complaint(self):
        last = self.body["messages"][-1]["content"]
        return last if last != self.question else ""

    @property
    def texts(self):
        return re.findall(r'^"""\n(.*?)\n"""$', self.question, re.DOTALL | re.MULTILINE)

    @property
    def mode(self):
        return self.body.get("response_format", {}).get("type", "plain")

    def rows(self):
        return [self.read(text) for text in self.texts]

    def json(self, rows=None):
        rows = self.rows() if rows is None else rows
        return json.dumps(rows[0] if len(self.texts) == 1 else {str(n): row for n, row in enumerate(rows, 1)})


@dataclass
class Answer:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


def completion(content, finish="stop", refusal=None):
    message = {"role": "assistant", "content": content, "refusal": refusal}
    return Answer({"choices": [{"index": 0, "message": message, "finish_reason": finish}], "usage": USAGE})


def honest(call):
    return completion(call.json())


def says(content):
    return lambda call: completion(content)


def invents(**values):
    return lambda call: completion(call.json([row | values for row in call.rows()]))


def borrows(name):
    """Gives each record of a batch the value of the one before it."""

    def behaviour(call):
        rows = call.rows()
        return completion(call.json([row | {name: rows[index - 1][name]} for index, row in enumerate(rows)]))

    return behaviour


def repeats_the_example(call):
    return completion(next(message["content"] for message in call.body["messages"] if message["role"] == "assistant"))


def truncates(finish="length", above=0):
    """Stops in the middle whenever it is shown more than `above` records."""
    return lambda call: completion(call.json()[:-9], finish) if len(call.texts) > above else honest(call)


def leaves_out_a_quarter(call):
    rows = call.rows()
    return completion(call.json(rows[: len(rows) - len(rows) // 4]))


def chats(call):
    return completion(f"<think>{{hm}}</think>Sure! Here it is:\n```json\n{call.json()[:-1]},}}\n```\nAnything else?")


def garbles(call):
    return completion("\x00 ]] 4 seats, <b>maybe")


def refuses(call):
    return completion(None, refusal="I cannot help with that.")


def stalls(seconds, then=honest):
    def behaviour(call):
        time.sleep(seconds)
        return then(call)

    return behaviour


def status(code, message="no", headers=None, **error):
    return lambda call: Answer({"error": {"message": message, **error}}, code, headers or {})


def rejects(*parameters):
    """Answers 400 to a request with any of these parameters or modes."""

    def behaviour(call):
        for name in parameters:
            if name in call.body or name == call.mode:
                param = name if name in call.body else "response_format"
                return status(400, f"Unsupported parameter: {param}", param=param)(call)
        return honest(call)

    return behaviour


class ScriptedModel:
    def __init__(self, read=None, script=(), then=honest):
        self.read, self.script, self.then = read, list(script), then
        self.calls = []
        self.peak = self._open = 0
        self._lock = threading.Lock()

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    @property
    def settings(self):
        return {"EXTRACTOR_LLM_MODEL": "scripted", "OPENAI_BASE_URL": self.url, "OPENAI_API_KEY": "sk-for-tests"}

    def answer(self, body, headers, path):
        call = Call(body, headers, self.read, path)
        with self._lock:
            self.calls.append(call)
            behaviour = self.script.pop(0) if self.script else self.then
            self._open += 1
            self.peak = max(self.peak, self._open)
        try:
            return behaviour(call)
        finally:
            with self._lock:
                self._open -= 1


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        answer = self.server.model.answer(body, dict(self.headers), self.path)
        data = answer.body if isinstance(answer.body, bytes) else json.dumps(answer.body).encode()
        self.send_response(answer.status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(data), **answer.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass
