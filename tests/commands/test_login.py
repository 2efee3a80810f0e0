"""`scrapy login`, on a virtual display."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.commands.running import options, scrapy
from tests.support import shop
from tests.support.crawls import SCRAPY, wait_until
from tests.support.site import Reply, redirect


@pytest.fixture(scope="module")
def display():
    if not shutil.which("Xvfb"):
        pytest.skip("Xvfb is not installed, and a window needs a display")
    ours, theirs = os.pipe()
    command = ["Xvfb", "-displayfd", str(theirs), "-nolisten", "tcp"]
    with subprocess.Popen(command, pass_fds=[theirs], stderr=subprocess.DEVNULL) as server, os.fdopen(ours) as pipe:
        os.close(theirs)
        yield f":{pipe.readline().strip()}"
        server.terminate()


def test_the_saved_login_opens_the_site_to_a_crawl(serve, crawl, tmp_path, display):
    logs_in = "fetch('/session', {method: 'POST'}).then(() => { localStorage.token = 'kept'; return fetch('/in') })"
    site = serve(
        {
            "/login": shop.page("<h1>Log in</h1>", logs_in),
            "/session": Reply(headers={"Set-Cookie": "sid=s3cret; HttpOnly; Path=/"}),
            "/tea": lambda asked: (
                shop.listing(7)(asked) if asked.cookies.get("sid") == "s3cret" else redirect("/login")
            ),
        }
    )
    command = [*SCRAPY, "login", site.url("/login"), "-o", "login.json"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    process = subprocess.Popen(command, **pipes, **options(tmp_path, DISPLAY=display, EXTRACTOR_COOKIES="login.json"))
    try:
        wait_until(lambda: site.asked("/in") or process.poll() is not None, 120)
        output, _ = process.communicate("\n", 60)
    finally:
        process.kill()
    assert process.returncode == 0, output
    assert "s3cret" not in output
    saved = tmp_path / "login.json"
    assert list(tmp_path.iterdir()) == [saved]
    assert saved.stat().st_mode & 0o777 == 0o600
    assert json.loads(saved.read_text())["origins"][0]["localStorage"] == [{"name": "token", "value": "kept"}]
    assert crawl(site.url("/tea"), settings={"EXTRACTOR_COOKIES": saved}).prices == shop.expected(range(7))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_no_display_is_one_line_and_keeps_the_old_file(serve, tmp_path):
    (tmp_path / "login.json").write_text("old")
    done = scrapy(tmp_path, "login", serve({}).url(), "-o", "login.json", DISPLAY="", WAYLAND_DISPLAY="")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "no display" in done.stderr
    assert (tmp_path / "login.json").read_text() == "old"
