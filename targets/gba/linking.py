"""Binaries as assembly or C with headers, named and laid out as devkitPro's `bin2s` does.

Only symbols reach these files, never a user's own text.
"""

from collections.abc import Iterable, Mapping

import numpy as np

from halfword.formats.asset import Record
from halfword.targets.gba.symbols import BANNER, symbol


def link_files(record: Record, binaries: Mapping[str, bytes], declarations: Iterable[str], form: str) -> dict[str, str]:
    """One asset's source file, a header for each binary, and a header for them all. Whole numbers are constants."""
    stem = symbol(f"{record.kind}_{record.name}")
    arrays = {symbol(file): data for file, data in binaries.items()}
    facts = {symbol(file.name): file.facts for file in record.files}
    files = {
        f"{a}.h": header(a, [*_declare(a, len(data), form), *_constants(a, facts[a])]) for a, data in arrays.items()
    }
    files[f"{stem}.h"] = header(stem, [*includes(files), "", *_constants(stem, record.facts), *declarations])
    if form == "asm":
        files[f"{stem}.s"] = "\n".join([BANNER, *(_assembly(*item) for item in arrays.items())])
    else:
        files[f"{stem}.c"] = "\n".join([BANNER, *includes([f"{stem}.h"]), "", *(_c(*item) for item in arrays.items())])
    return files


def header(stem: str, rows: Iterable[str]) -> str:
    guard = f"HALFWORD_{stem.upper()}_H"
    return "\n".join([BANNER, f"#ifndef {guard}", f"#define {guard}", "", *rows, "", "#endif", ""])


def includes(names: Iterable[str]) -> list[str]:
    return [f'#include "{name}"' for name in names]


def _constants(stem: str, facts: Mapping[str, object]) -> list[str]:
    return [f"#define {stem.upper()}_{key.upper()} {value:d}" for key, value in facts.items() if isinstance(value, int)]


def _declare(array: str, size: int, form: str) -> list[str]:
    # C cannot put a label after an array.
    end = f"extern const uint8_t {array}_end[];" if form == "asm" else f"#define {array}_end ({array} + {size})"
    return [
        '#include <stdint.h>\n\n#ifdef __cplusplus\nextern "C" {\n#endif',
        f"extern const uint8_t {array}[];",
        end,
        "#ifdef __cplusplus\n}\n#endif\n",
        f"#define {array}_size {size}u",
    ]


def _assembly(array: str, data: bytes) -> str:
    whole = len(data) // 4 * 4
    words = np.frombuffer(data[:whole], "<u4").astype(">u4").tobytes()
    rows = _rows(words, 4, "    .4byte ", "") + _rows(data[whole:], 1, "    .byte ", "")
    return (
        f'    .section .rodata.{array}, "a"\n    .balign 4\n'
        f"    .global {array}, {array}_end, {array}_size\n"
        f"{array}:\n{rows}{array}_end:\n    .balign 4\n{array}_size:\n    .4byte {len(data)}\n"
    )


def _c(array: str, data: bytes) -> str:
    # Padded to whole words, since games copy by words.
    rows = _rows(data + bytes(-len(data) % 4 if data else 4), 1, "    ", ",")
    return (
        "#ifdef _MSC_VER\n__declspec(align(4))\n#elif defined(__ELF__)\n"
        f'__attribute__((aligned(4), section(".rodata.{array}")))\n#else\n__attribute__((aligned(4)))\n#endif\n'
        f"const uint8_t {array}[] = {{\n{rows}}};\n"
    )


def _rows(data: bytes, size: int, before: str, after: str) -> str:
    """Hexadecimal numbers of `size` bytes each, 32 bytes to a row."""
    rows = (data[at : at + 32].hex(",", -size).replace(",", ",0x") for at in range(0, len(data), 32))
    return "".join(f"{before}0x{row}{after}\n" for row in rows)
