"""Make C names, valid in C++ too, of the names in users' maps."""

import json
import re
import zlib
from collections import Counter
from collections.abc import Collection, Hashable, Mapping
from typing import TypeVar

from halfword.targets.gba.symbols import spelled_out_symbol

K = TypeVar("K", bound=Hashable)

_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_KEYWORDS = """
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char class co_await co_return co_yield compl
    concept const const_cast consteval constexpr constinit continue contract_assert decltype default delete do double
    dynamic_cast else enum explicit export extern false float for friend goto if inline int long mutable namespace new
    noexcept not not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires restrict
    return short signed sizeof static static_assert static_cast struct switch template this thread_local throw true try
    typedef typeid typename typeof typeof_unqual union unsigned using virtual void volatile while xor xor_eq
"""
_MACROS = "complex errno i386 imaginary linux noreturn stderr stdin stdout unix"  # of compilers and the C library
_CONSOLE_MACRO = re.compile(r"(tile8?|se|oam|obj|obj_aff|pal_bg|pal_obj|vid|sram|m[345])_(mem|mat|bank)(_\w+)?")
_TAKEN = frozenset(_KEYWORDS.split() + _MACROS.split())
_SPELLINGS = [chr(byte) if 32 <= byte < 127 and byte not in b'"\\?' else f"\\{byte:03o}" for byte in range(256)]


def snake_case(name: str) -> str:
    """Spell a name in small letters and single underscores: `maxHP` is `max_hp`, and `勇者` is `u52c7u8005`."""
    words = spelled_out_symbol(_WORD_START.sub("_", name)).lower().split("_")
    return "_".join(filter(None, words)) or "unnamed"


def identifier(text: str) -> str:
    """Keep text that is in snake case from starting with a digit, and from being a keyword, a macro or a type."""
    if text[0].isdigit():
        return f"_{text}"
    return f"{text}_" if text in _TAKEN or text.endswith("_t") or _CONSOLE_MACRO.fullmatch(text) else text


def distinct(wanted: Mapping[K, tuple[str, str]], reserved: Collection[str] = ()) -> dict[K, str]:
    """Give each key the C name that it wants, or if that clashes, add a hash of the user's name that is given with it.

    None of those that clash keeps the plain name, so a new name in one map cannot quietly take it from another.
    """
    counts = Counter(name for name, _ in wanted.values())
    taken = {*counts, *reserved}
    names = {}
    for key, (name, original) in wanted.items():
        if counts[name] > 1 or name in reserved:
            checksum = f"{zlib.crc32(original.encode(errors='replace')) & 0xFFFF:04x}"
            name = f"{name.rstrip('_')}_{checksum.upper() if name.isupper() else checksum}"
            while name in taken:
                name += "0"
            taken.add(name)
        names[key] = name
    return names


def remark(name: str, c_name: str) -> str:
    """Return a comment with the user's own name, if the C name does not show it. No name can end the comment."""
    if name.isascii() and re.search(f"(^|_){snake_case(name)}_?$", c_name.lower()):
        return ""
    return " /* " + re.sub(r"[*?]", lambda found: f"\\u{ord(found[0]):04x}", json.dumps(name)) + " */"


def string_literal(text: str) -> str:
    """Write text as UTF-8 in a C string. A question mark is escaped, since two may start a trigraph."""
    return '"' + "".join(_SPELLINGS[byte] for byte in text.encode(errors="replace")) + '"'
