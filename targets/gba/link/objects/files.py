"""What the sources for objects' structs have in common."""

from collections.abc import Iterable

from halfword.targets.gba.symbols import spelled_out_symbol

CLASSES = "map_classes"  # the stem of the game's files


def contents_symbol(kind: str, name: str) -> str:
    """Return the name of a level's map_level, or of a table of rooms' array of them. It is also its files' stem."""
    return spelled_out_symbol(f"{kind}_{name}_contents")


def with_c_linkage(rows: Iterable[str]) -> list[str]:
    """Wrap declarations so that C++ can use them."""
    return ['#ifdef __cplusplus\nextern "C" {\n#endif\n', *rows, "#ifdef __cplusplus\n}\n#endif"]
