"""JSON Schemas of the documents that Halfword writes, derived from their types."""

import pkgutil

import msgspec

from halfword.formats import json_text

TYPES = {
    "asset": "halfword.formats.asset:Record",
    "level": "halfword.targets.desktop.level:Level",
}


def schema(name: str) -> bytes:
    found = msgspec.json.schema(pkgutil.resolve_name(TYPES[name]))
    return json_text.write({"$schema": "https://json-schema.org/draft/2020-12/schema", **found}, indent=2)
