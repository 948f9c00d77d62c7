"""Tiled projects with custom types, and games that read the structs made of them."""

import json
from pathlib import Path
from xml.sax.saxutils import quoteattr

from halfword.targets.gba import runtime
from support import halfword
from support.maps import box, layer, objects, tmx
from support.programs import run

WARNINGS = ("-Wall", "-Wextra", "-Werror", "-pedantic")


def tiled_project(*types):
    numbered = [{"id": number} | entry for number, entry in enumerate(types, 1)]
    Path("game.tiled-project").write_text(json.dumps({"folders": ["."], "propertyTypes": numbered}))


def tiled_class(name, *members, **more):
    """Each member is a name, a type, a default and perhaps a custom type."""
    keys = ("name", "type", "value", "propertyType")
    return {"name": name, "type": "class", "members": [dict(zip(keys, one, strict=False)) for one in members]} | more


def tiled_enum(name, values, flags=False):
    return {"name": name, "type": "enum", "values": list(values), "valuesAsFlags": flags}


def field(name, type, value="", custom="", inside="", tag="property"):
    value = "" if inside or type == "list" else f"value={quoteattr(str(value))}"
    return f'<{tag} name={quoteattr(name)} type="{type}" propertytype={quoteattr(custom)} {value}>{inside}</{tag}>'


def fields(*rows):
    return f"<properties>{''.join(rows)}</properties>"


def thing(class_name, *rows, id=1, more=""):
    return box(16 * id, 16, 8, 8, f"type={quoteattr(class_name)} {more}", fields(*rows), id)


def level(name, *things, own="", more=""):
    parts = own, layer("Collision", [[1]]), objects("Things", *things)
    return tmx(*parts, path=f"{name}.tmx", more=f'orientation="orthogonal" {more}')


def build(link="c", fails=False):
    """Build every map here as a level with structs."""
    Path("halfword.toml").write_text(f'link = "{link}"\n[levels.all]\neach = "*.tmx"\nstructs = true\n')
    return halfword("build", "-j1", fails=fails).output


def play(body, cpp=False):
    """Compile the body of `main` with the build's sources, and return the words that it prints."""
    headers = "".join(f"#include {name}\n" for name in ("<stdio.h>", '"assets.h"', '"halfword.h"'))
    Path("main.c").write_text(f"{headers}int main(void) {{ {body}; return 0; }}\n")
    flags = (*WARNINGS, "-Ibuild/src", f"-I{runtime.FOLDER}")
    if cpp:
        run("arm-none-eabi-g++", "-std=gnu++20", "-fsyntax-only", "-x", "c++", *flags, "main.c")
    sources = [*Path("build/src").glob("level_*.c"), *Path("build/src").glob("rooms_*_contents.c")]
    sources.append("build/src/map_classes.c")
    run("cc", "-std=c99", *flags, "main.c", *sources, "-o", "game")
    return run("./game").split()
