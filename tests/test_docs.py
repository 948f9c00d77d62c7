"""The manual's commands run, its manifests are sound, and its schemas are current."""

import re
import shlex
import shutil
import tomllib
from pathlib import Path

import jsonschema
import msgspec
import pytest

from halfword.tools.project.schemas import NAMES, schema
from support import ROOT, halfword

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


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
