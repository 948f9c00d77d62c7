"""The kerning of a TrueType or OpenType font. FreeType reads only the old `kern` table, so fontTools reads both."""

import io
import logging
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from fontTools.ttLib import TTFont

from halfword.compiler.fonts.model import Kerning

_PAIR_LOOKUP = 2  # types of GPOS lookup
_EXTENSION_LOOKUP = 9
_LISTED_PAIRS = 1  # the format that lists glyphs; the other has classes of them
_HORIZONTAL = 1  # a `kern` table's coverage

logging.getLogger("fontTools").addHandler(logging.NullHandler())  # or its remarks on odd fonts reach the terminal


def parse(data: bytes, face: int, glyph_numbers: Mapping[str, int], size: int) -> Kerning:
    """Read the pairs among some characters from GPOS, or else from the older `kern`. The first to have a pair wins."""
    tables = TTFont(io.BytesIO(data), fontNumber=face, lazy=True)
    if "GPOS" not in tables and "kern" not in tables:
        return {}
    # Any names will do, and the font's own are slow to read.
    tables.setGlyphOrder([str(number) for number in range(tables["maxp"].numGlyphs)])
    characters: dict[str, list[str]] = {}
    for character, number in glyph_numbers.items():
        characters.setdefault(str(number), []).append(character)
    scale = size / tables["head"].unitsPerEm
    units: dict[tuple[str, str], int] = {}
    settled: set[str] = set()  # glyphs that a subtable of classes has given all their pairs
    for subtable in _pair_subtables(tables):
        read = _listed_pairs if subtable.Format == _LISTED_PAIRS else _class_pairs
        firsts = {name for name in subtable.Coverage.glyphs if name in characters} - settled
        for pair, amount in read(subtable, firsts, characters, scale):
            units.setdefault(pair, amount)
        if read is _class_pairs:
            settled |= firsts
    if not units and not settled and "kern" in tables:
        for table in reversed(tables["kern"].kernTables):
            if table.format == 0 and (table.coverage == _HORIZONTAL or table.apple):
                units |= table.kernTable
    return {
        (first, second): round(amount * scale)
        for (first_name, second_name), amount in units.items()
        for first in characters.get(first_name, ())
        for second in characters.get(second_name, ())
    }


def _pair_subtables(tables: TTFont) -> Iterator[Any]:
    gpos = tables["GPOS"].table if "GPOS" in tables else None
    if not (gpos and gpos.FeatureList and gpos.LookupList):
        return
    features = [record.Feature for record in gpos.FeatureList.FeatureRecord if record.FeatureTag == "kern"]
    for number in sorted({number for feature in features for number in feature.LookupListIndex}):
        for subtable in gpos.LookupList.Lookup[number].SubTable:
            inner = subtable.ExtSubTable if subtable.LookupType == _EXTENSION_LOOKUP else subtable
            if inner.LookupType == _PAIR_LOOKUP:
                yield inner


def _listed_pairs(
    subtable: Any, firsts: Collection[str], seconds: Collection[str], scale: float
) -> Iterator[tuple[tuple[str, str], int]]:
    for number, first in enumerate(subtable.Coverage.glyphs):
        for record in subtable.PairSet[number].PairValueRecord if first in firsts else ():
            if record.SecondGlyph in seconds:
                yield (first, record.SecondGlyph), _advance(record)


def _class_pairs(
    subtable: Any, firsts: Collection[str], seconds: Collection[str], scale: float
) -> Iterator[tuple[tuple[str, str], int]]:
    """Yield only the pairs that move the pen a whole pixel, since classes multiply into very many."""
    members: dict[int, list[str]] = {}
    for second in seconds:
        members.setdefault(subtable.ClassDef2.classDefs.get(second, 0), []).append(second)
    for first in firsts:
        records = subtable.Class1Record[subtable.ClassDef1.classDefs.get(first, 0)].Class2Record
        for number, names in members.items():
            amount = _advance(records[number])
            if round(amount * scale):
                yield from (((first, second), amount) for second in names)


def _advance(record: Any) -> int:
    return int(getattr(getattr(record, "Value1", None), "XAdvance", 0))
