"""Pieces of the C++ that declares assets as Butano's items."""

from collections.abc import Iterable

from halfword.targets.gba.symbols import symbol

_COMPRESSION = {"none": "NONE", "lz77": "LZ77", "rle": "RUN_LENGTH"}
_KEYWORDS = """
alignas alignof and asm auto bitand bitor bool break case catch char class compl concept const consteval constexpr
constinit continue decltype default delete do double else enum explicit export extern false float for friend goto if
inline int long mutable namespace new noexcept not nullptr operator or private protected public register requires
return short signed sizeof static struct switch template this throw true try typedef typeid typename union unsigned
using virtual void volatile while xor
"""
_IN_USE = "color size span tile"  # Butano's own names, which the declarations need


def items(kind: str, arrays: Iterable[tuple[str, str]], declared: Iterable[str]) -> list[str]:
    """`arrays` are files and the Butano types to see them as. The items go in `bn::KIND_items`."""
    externs = (f'extern const bn::{element} {alias(file)}[] __asm__("{symbol(file)}");' for file, element in arrays)
    head = ["", "#ifdef __cplusplus", f'#include "bn_{kind}_item.h"', "", *externs, ""]
    return [*head, f"namespace bn::{kind}_items {{", *declared, "}", "#endif"]


def identifier(name: str) -> str:
    return symbol(name) + "_" * (name in f"{_KEYWORDS} {_IN_USE}".split())


def alias(file: str) -> str:
    return f"halfword_{symbol(file)}"


def span(file: str, element: str, count: int) -> str:
    return f"span<const {element}>({alias(file)}, {count})"


def bpp(bits: int) -> str:
    return f"bpp_mode::BPP_{bits}"


def compression(method: object) -> str:
    return f"compression_type::{_COMPRESSION[str(method)]}"
