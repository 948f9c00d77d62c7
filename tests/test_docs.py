"""The manual's commands run, its manifests are sound, and its schemas are current."""

import re
import shlex
import shutil
import tomllib
from pathlib import Path

import jsonschema
import msgspec
import pytest

from halfword.tools import kinds
from halfword.tools.project import manifest
from halfword.tools.project.schemas import NAMES, schema
from support import ROOT, halfword

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page(page, here):
    shutil.copytree(ROOT / "examples", "examples")
    for row in "".join(blocks(page, "sh")).splitlines():
        if row.startswith("halfword"):
            command, _, redirected = row.partition(" > ")
            output = halfword(*shlex.split(command, comments=True)[1:]).stdout
            Path(redirected or "unused").write_text(output)
    for script in blocks(page, "python"):
        exec(script, {})
    for text in blocks(page, "toml"):
        if "bones" in (document := tomllib.loads(text)):
            Path("examples/scout/short.toml").write_text(text)
            halfword("character", "build", "examples/scout/short.toml", "-o", "short", "--strict")
        elif "thresholds" in document:
            Path("recipe.toml").write_text(text)
            assert not halfword("terrain", "--seed", 1, "--recipe", "recipe.toml", "-o", "short").stderr
        else:
            jsonschema.validate(document, msgspec.json.decode(schema("manifest")))
    for link in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text()):
        assert (page.parent / link).exists()


@pytest.mark.parametrize("name", NAMES)
def test_the_schemas_are_current(name):
    assert msgspec.json.decode((ROOT / "docs" / "schemas" / f"{name}.schema.json").read_bytes()) == msgspec.json.decode(
        schema(name)
    )


def test_the_kind_that_the_manual_adds(here, monkeypatch):
    Path("words").mkdir()
    for name, text in zip(
        ("__init__", "settings", "build"), ["", *blocks(ROOT / "docs" / "extending.md", "py")], strict=True
    ):
        Path("words", f"{name}.py").write_text(text)
    monkeypatch.setattr(kinds, "__path__", [*kinds.__path__, str(here)])
    monkeypatch.setitem(kinds.KINDS, "words", kinds.Kind("words", (".words",)))
    monkeypatch.setitem(manifest._KIND_OF_TABLE, "words", "words")  # which is read from KINDS as Halfword starts
    Path("hello.txt").write_text("hello")
    Path("halfword.toml").write_text('link = "c"\n[words.hello]\nsources = "hello.txt"\nupper = true')
    halfword("build", "--report", "report.html", "-j1")
    assert Path("build/words/hello/hello.words").read_bytes() == b"HELLO\0"
    assert "WORDS_HELLO_LETTERS 5" in Path("build/src/words_hello.h").read_text()
    assert "has no describe" in halfword("inspect", "build/words/hello/hello.words", fails=True).stderr
