"""The files that docs/extending.md shows."""

import re

from tests.support.crawls import ROOT


def example_text(name):
    (text,) = re.findall(rf"```\w+\n(# {name}\n.*?)```", (ROOT / "docs/extending.md").read_text("utf-8"), re.DOTALL)
    return text


def example(name, folder):
    (folder / name).write_text(example_text(name), "utf-8")
    return folder / name
