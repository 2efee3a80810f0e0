"""EXTRACTOR_TEST_CHECKOUT runs the commands from another checkout: the release must pass these tests too."""

import os
import shutil

import pytest

from tests.release import pages
from tests.release.project import FIXTURES, Project
from tests.support.crawls import ROOT


@pytest.fixture
def user(serve, tmp_path):
    return Project(tmp_path.resolve(), serve(pages.pages()), os.environ.get("EXTRACTOR_TEST_CHECKOUT", ROOT))


@pytest.fixture
def upgraded(user):
    """`upgraded(name)` gives a folder as the release left it. Its files are new, so none is pruned for its age."""

    def restore(name):
        shutil.copytree(FIXTURES / name, user.folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
        if (stored := user.folder / "state").exists():
            stored.rename(user.state)
        return user

    return restore
