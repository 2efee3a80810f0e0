import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from extractor.errors import ExtractorError, InputError
from extractor.schemas import load_schema
from extractor.seeds import Seed, read_seeds
from extractor.sources import open_source, require, s3_client

FILES = {
    "/lists/urls.csv": b"url,shop\nhttps://a.example/,A\n",
    "/lists/cut.txt": b"https://a.example/\n",
    "/lists/event.json": b'{"properties": {"title": {"type": "string"}}}',
}
SEEDS = [Seed("https://a.example/", {"shop": "A"})]


class Files(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.logins.append(self.headers.get("Authorization", ""))
        path = self.path.partition("?")[0]
        body = FILES.get(path, b"<Error><Code>NoSuchKey</Code></Error>")
        self.send_response(200 if path in FILES else 404)
        self.send_header("Content-Length", str(len(body) + 9 * ("cut" in path)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    with ThreadingHTTPServer(("127.0.0.1", 0), Files) as server:
        server.logins, server.host = [], f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_seeds_and_schemas_by_url(server):
    assert list(read_seeds(f"http://me:pw@{server.host}/lists/urls.csv?v=2")) == SEEDS
    assert server.logins == ["Basic bWU6cHc="]
    assert load_schema(f"http://{server.host}/lists/event.json").__name__ == "Event"


def test_a_failed_download_names_no_secret(server):
    with pytest.raises(InputError) as error:
        list(read_seeds(f"http://me:pw@{server.host}/none.txt?token=abc"))
    assert str(error.value) == f"cannot download http://{server.host}/none.txt: the server answered 404"


def test_a_download_that_breaks_off_is_not_a_shorter_list(server):
    with pytest.raises(ExtractorError, match="cannot download"):
        list(read_seeds(f"http://{server.host}/lists/cut.txt"))


def test_s3_keys_come_from_settings_before_the_environment(server, monkeypatch):
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "from-environment")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "secret")
    settings = {"AWS_ENDPOINT_URL": f"http://{server.host}", "AWS_ACCESS_KEY_ID": "from-settings"}
    assert list(read_seeds("s3://lists/urls.csv", settings)) == SEEDS
    assert "from-settings" in server.logins[0]
    with pytest.raises(InputError, match="NoSuchKey"):
        list(read_seeds("s3://lists/none", settings))


@pytest.mark.parametrize(
    ("settings", "login", "token"),
    [
        ({}, (), "of-environment"),
        ({}, ("key", "secret"), None),
        ({"AWS_ACCESS_KEY_ID": "key", "AWS_SECRET_ACCESS_KEY": "secret"}, (), None),
        ({"AWS_ACCESS_KEY_ID": "key", "AWS_SECRET_ACCESS_KEY": "secret", "AWS_SESSION_TOKEN": "own"}, (), "own"),
    ],
)
def test_a_session_token_goes_only_with_its_own_keys(serve, monkeypatch, settings, login, token):
    store, other_services = serve({"*": "x"}), serve({})
    variables = dict.fromkeys(["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"], "of-environment")
    variables |= {"AWS_ENDPOINT_URL_S3": store.origin, "AWS_ENDPOINT_URL": other_services.origin}
    for name, value in (variables | {"no_proxy": "127.0.0.1", "AWS_EC2_METADATA_DISABLED": "true"}).items():
        monkeypatch.setenv(name, value)
    s3_client(settings, login).get_object(Bucket="lists", Key="urls.txt")
    assert ([asked.headers["X-Amz-Security-Token"] for asked in store.log], other_services.log) == ([token], [])


def test_paths(tmp_path):
    (tmp_path / "a b.txt").write_bytes(b"x")
    with open_source((tmp_path / "a b.txt").as_uri()) as stream:
        assert stream.read() == b"x"
    for spec, message in [(str(tmp_path), "is a folder"), ("gopher://127.0.0.1/urls.txt", "http, https or s3")]:
        with pytest.raises(InputError, match=message), open_source(spec):
            pass


def test_a_missing_library_names_its_extra():
    with pytest.raises(ExtractorError, match=r"extractor\[parquet\]"):
        require("no_such_library.part", "parquet")
