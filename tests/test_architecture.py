"""Imports point one way and form no cycle, and the reference names every setting and argument."""

import ast
import re
from graphlib import TopologicalSorter
from importlib.util import resolve_name

import pytest

from extractor import settings
from extractor.arguments import NAMES
from extractor.chain import DEFAULTS
from tests.support.crawls import ROOT

# A part may import from its own layer and those below it.
LAYERS = [
    {"errors", "decoding", "checked", "sources", "downloads", "proxies", "settings", "threads", "files"},
    {"configuration", "components", "signals"},
    {"schemas", "seeds", "scoring", "arguments"},
    {"dom", "structured", "values", "locales", "records", "pagination", "navigation", "extractors"},
    {"rules", "slots", "api", "overrides"},
    {"llm"},
    {"state", "net", "browser"},
    {"chain", "history"},
    {"extraction", "discovery"},
]
LEVELS = {part: level for level, parts in enumerate(LAYERS) for part in parts}
NO_IO = {"scrapy", "twisted", "playwright", "openai", "socket", "sqlite3", "subprocess", "asyncio", "redis"}
MODULES = [path for path in sorted(ROOT.glob("extractor/**/*.py")) if path != ROOT / "extractor/__init__.py"]


def part_of(path):
    return path.relative_to(ROOT / "extractor").parts[0].removesuffix(".py")


def imports(path):
    package = ".".join(path.relative_to(ROOT).parts[:-1])
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from ([*module.split("."), alias.name] for alias in node.names)


def test_imports_point_down():
    top = len(LAYERS)
    upward = {
        f"{path.relative_to(ROOT)} imports {'.'.join(name)}"
        for path in MODULES
        for name in imports(path)
        if name[0] == "extractor" and LEVELS.get(name[1], top) > LEVELS.get(part_of(path), top)
    }
    assert not upward
    assert set(LEVELS) <= set(map(part_of, MODULES))


def test_no_modules_import_each_other():
    """Imports inside functions, and those for type checking, count too."""
    names = {tuple(path.relative_to(ROOT).with_suffix("").parts): path for path in MODULES}
    names = {name[:-1] if name[-1] == "__init__" else name: path for name, path in names.items()}

    def module_of(name):
        return next((tuple(name[:end]) for end in range(len(name), 1, -1) if tuple(name[:end]) in names), None)

    graph = {name: set(map(module_of, imports(path))) - {None, name} for name, path in names.items()}
    assert len(list(TopologicalSorter(graph).static_order())) == len(MODULES)


@pytest.mark.parametrize("part", [*sorted(LAYERS[3]), "rules", "slots", "api"])
def test_the_pure_parts_import_nothing_that_does_io(part):
    assert not {name[0] for path in MODULES if part_of(path) == part for name in imports(path)} & NO_IO


def test_the_reference_names_every_setting_and_argument_and_no_other():
    reference = (ROOT / "docs/reference.md").read_text("utf-8")
    ours = {name for name in (*vars(settings), *DEFAULTS) if name.startswith("EXTRACTOR_")}
    assert set(re.findall(r"`(EXTRACTOR_[A-Z_]+)`", reference)) == ours
    assert [name for name in NAMES if f"| `{name}` |" not in reference] == []


def test_the_reference_gives_the_defaults_that_the_code_has():
    reference = (ROOT / "docs/reference.md").read_text("utf-8")
    documented = dict(re.findall(r"^\| `(EXTRACTOR_[A-Z_]+)` \| (.+?) \|", reference, re.MULTILINE))
    wrong = {}
    for name, default in (vars(settings) | DEFAULTS).items():
        if name.startswith("EXTRACTOR_"):
            literal = re.fullmatch(r"`([^`]*)`", documented[name])
            # A default that is given in words is worked out at run time, and is empty in the code.
            if not (literal[1] in spellings(default) if literal else not default):
                wrong[name] = (documented[name], default)
    assert not wrong


def spellings(value):
    if isinstance(value, float):
        return f"{value:g}", str(value)
    return (",".join(value) if isinstance(value, list) else str(value).lower(), str(value))


def test_the_reading_modules_import_each_other_in_no_cycle():
    parts = {"dom", "scoring", "records", "pagination", "rules", "extractors"}
    paths = {path.with_suffix("").relative_to(ROOT).parts: path for path in MODULES if part_of(path) in parts}
    modules = {name[:-1] if name[-1] == "__init__" else name: path for name, path in paths.items()}
    graph = {
        module: {tuple(name) if tuple(name) in modules else tuple(name[:-1]) for name in imports(path)} - {module}
        for module, path in modules.items()
    }
    TopologicalSorter(graph).prepare()  # raises CycleError, which names the modules
    assert graph["extractor", "rules", "ruleset"] >= {("extractor", "rules", "format")}
