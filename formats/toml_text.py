"""TOML as people save it."""

import re
import tomllib
from typing import Any

from halfword.compiler.diagnostics import error
from halfword.formats import json_text


def parse(data: bytes) -> dict[str, Any]:
    try:
        return tomllib.loads(text := data.decode("utf-8-sig"))
    except tomllib.TOMLDecodeError as caught:
        message = str(caught)
    except (ValueError, RecursionError):
        raise error("is not TOML in UTF-8", "save it as UTF-8") from None
    # With the row spelt out, which shows up a stray carriage return or a no-break space.
    if place := re.search(r"at line (\d+)", message):
        message += ": " + ascii(text.split("\n")[int(place[1]) - 1].strip("\r")[:100])
    raise error(message, "in a path, write / and not \\" if "scape" in message or "hex" in message else "")


def parse_either(data: bytes, path: str) -> dict[str, Any]:
    """JSON if the file's name says so."""
    return json_text.parse(data, dict[str, Any], "a JSON object") if path.lower().endswith(".json") else parse(data)
