"""Small games of rooms, as Tiled worlds and LDtk projects."""

import json
from pathlib import Path

import numpy as np
from PIL import Image

from halfword.tools import api
from support.maps import TILESET, box, layer, ldtk, objects, tmx
from support.scenes import colours, noise

FLOOR = [[0] * 8] * 7 + [[1] * 8]  # of a room 128 pixels square
WALLED = [[1] * 8] + [[1, *[0] * 6, 1]] * 6 + [[1] * 8]


def room(name, *things, cells=FLOOR, own="", tileset=TILESET):
    """Write a Tiled map, and its tileset's picture. `own` is its properties."""
    path = Path(f"{name}.tmx")
    path.parent.mkdir(exist_ok=True)
    if not (picture := path.with_name("tiles.png")).exists():
        Image.fromarray(noise((16, 16 * 4), colours(5), 0, clear=0)).save(picture)
    layers = own, layer("Collision", cells), objects("Things", *things)
    return tmx(*layers, size=np.shape(cells)[::-1], tileset=tileset, path=str(path))


def field(name, kind, value):
    return f'<properties><property name="{name}" type="{kind}" value="{value}"/></properties>'


def door(to, x=32, id=1):
    return box(x, 80, 16, 32, 'type="Door"', field("to", "file", to), id=id)


def world(places, path="game.world", **more):
    maps = [{"fileName": f"{name}.tmx", "x": x, "y": y} for name, (x, y) in places.items()]
    Path(path).write_text(json.dumps({"maps": maps, "type": "world", **more}))
    return path


def entity(iid, to=None, kind="Door", px=(32, 80)):
    """`to` is the iids of a level and an entity."""
    value = to and {"levelIid": to[0], "entityIid": to[1]}
    fields = [{"__identifier": "to", "__type": "EntityRef", "__value": value}]
    return {"__identifier": kind, "iid": iid, "px": px, "width": 16, "height": 32, "fieldInstances": fields}


def level(name, x=0, y=0, depth=0, entities=(), cells=FLOOR, **more):
    """An LDtk level, whose iid is its name in small letters."""
    (made,) = json.loads(Path(ldtk({name: cells}, ["wall"], entities, "scratch.ldtk")).read_text())["levels"]
    return made | {"iid": name.lower(), "worldX": x, "worldY": y, "worldDepth": depth, **more}


def project(*levels, path="game.ldtk", **more):
    document = json.loads(Path(ldtk({}, ["wall"], path=path)).read_text())
    Path(path).write_text(json.dumps(document | {"levels": levels, "worldLayout": "Free", **more}))
    return path


def build(*sources, **settings):
    return api.rooms(*sources, **{"out": "out", "name": "game", "jobs": 1, **settings})


def rooms_of(*sources, **settings):
    """Build, and return each room's JSON by its name."""
    errors = build(*sources, **settings)["errors"]
    assert not errors, errors
    return {entry["name"]: entry for entry in json.loads(Path("out/game.rooms.json").read_text())["rooms"]}


def boxes(rooms):
    return {name: (entry["x"], entry["y"], entry["width"], entry["height"]) for name, entry in rooms.items()}


def said(diagnostics):
    return "\n".join(f"{fault['file']}: {fault['message']} / {fault['help']}" for fault in diagnostics)


def refusal(*sources, **settings):
    return said(build(*sources, **settings)["errors"])


def findings(*sources, **settings):
    summary = build(*sources, **settings)
    assert not summary["errors"], summary["errors"]
    return said(warning for asset in summary["assets"] if asset["kind"] == "rooms" for warning in asset["warnings"])
