"""A clean copy of the checkout, and a Python that has this one's libraries but not the checkout."""

import shutil
import subprocess
import sysconfig
import venv
from pathlib import Path

from tests.support.crawls import ROOT, environment

_SOURCES = ("pyproject.toml", "setup.py", "scrapy.cfg", "README.md", "extractor", "settings_profiles")


def run(*command, cwd, check=True, **env):
    clean = {name: value for name, value in environment(**env).items() if name != "PYTHONPATH"}
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=clean, capture_output=True, text=True, timeout=150)
    assert not (check and done.returncode), done.stdout + done.stderr
    return done


def clean_copy(folder):
    folder.mkdir(parents=True)
    for name in _SOURCES:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(ROOT / name, folder)
    return folder


def bare_python(folder, without=()):
    """Each library is linked, but neither the .pth files nor the metadata by which this Python finds the checkout."""
    venv.create(folder, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(folder)}))
    for library in Path(sysconfig.get_path("purelib")).iterdir():
        if library.suffix != ".pth" and not library.name.startswith(("extractor", "settings_profiles", "__", *without)):
            (packages / library.name).symlink_to(library)
    python = folder / "bin" / "python"
    assert run(python, "-c", "import extractor", cwd=folder, check=False).returncode
    return python
