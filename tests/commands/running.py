"""Running a command as a user does: in a folder of their own, through pipes or on a terminal."""

import fcntl
import os
import pty
import re
import struct
import subprocess
import termios
from contextlib import suppress

from tests.support.crawls import ROOT, SCRAPY, environment


def options(folder, **more):
    own = {"SCRAPY_SETTINGS_MODULE": "settings_profiles.fast", "PYTHONPATH": ROOT, "EXTRACTOR_RETRY_SECONDS": 0.05}
    variables = {name: value for name, value in environment().items() if name not in ("COLUMNS", "LINES")}
    return {"cwd": folder, "env": variables | {name: str(value) for name, value in (own | more).items()}}


def scrapy(folder, *arguments, **variables):
    command = [*SCRAPY, *map(str, arguments)]
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=170, **options(folder, **variables)
    )
    print(done.stdout, done.stderr)
    return done


def on_a_terminal(folder, *arguments, columns=100, when=None):
    """The exit status and all that was written. `when(text)` is called as the text grows."""
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", 24, columns, 0, 0))
    streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    process = subprocess.Popen([*SCRAPY, *map(str, arguments)], **streams, **options(folder))
    os.close(theirs)
    written = b""
    try:
        with suppress(OSError):  # how Linux says that the other side has closed
            while chunk := os.read(ours, 4096):
                written += chunk
                if when:
                    when(written.decode(errors="replace"))
        return process.wait(30), written.decode()
    finally:
        process.kill()
        os.close(ours)


def left_on_screen(written):
    """The lines as they stand at the end."""
    return [line.rpartition("\r\x1b[K")[2] for line in written.rstrip("\r\n").split("\r\n")]


def fact(output, name):
    return re.search(rf"^{name} +(.*)$", output, re.MULTILINE)[1]
