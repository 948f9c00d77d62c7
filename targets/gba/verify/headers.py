"""Compile an asset as a game does: its generated source, and C that uses the macros of its generated header.

The result is linked at the address where it will follow the test program, so the runtime is not compiled again.
"""

import zlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from halfword.compiler.diagnostics import error
from halfword.targets.gba.link import sources
from halfword.targets.gba.link.naming import choose_namings
from halfword.targets.gba.link.unit import stored_unit
from halfword.targets.gba.symbols import Naming, symbol
from halfword.targets.gba.verify import probe, rom
from halfword.targets.stored import StoredAsset

_WORD_BYTES = 4


class Initialiser(NamedTuple):
    """A struct's initialiser, and what the asset's files say that its integer fields must be."""

    text: str  # C, such as a macro's name
    fields: Mapping[str, int]


class LinkedStruct(NamedTuple):
    """An hw_background or hw_sprite, in an image that also has the files that it points to."""

    image: bytes
    offset: int  # from the start of the payload

    def payload(self) -> rom.Payload:
        """Start a payload with the image, at the address that it was linked for."""
        payload = rom.Payload()
        payload.add(self.image)
        return payload


class AssetHeaders:
    """The sources that the link stage would make for an asset, whether or not it has run."""

    def __init__(self, asset: StoredAsset) -> None:
        self._unit = stored_unit(asset, "asm")
        namings, _ = choose_namings([self._unit])
        self.symbol: Naming = symbol if namings.get(self._unit.label) is symbol else _unique_symbol
        self._header = sources.header_name(self._unit, self.symbol)

    def constant(self, name: str) -> str:
        """Return the macro for one of the asset's constants, such as `BPP`."""
        return f"{self._header.removesuffix('.h').upper()}_{name}"

    def link(
        self,
        c_type: str,
        initialisers: Sequence[Initialiser],
        constants: Mapping[str, int],
        other_macros: Sequence[tuple[str, int]] = (),
    ) -> list[LinkedStruct]:
        """Make a struct from each initialiser. Raise if a field or a constant is not what the files say."""
        structs = [f"structs[{number}]" for number in range(len(initialisers))]
        addresses = [f"&{struct}" for struct in structs]
        for struct, initialiser in zip(structs, initialisers, strict=True):
            addresses += [f"&{struct}.{field}" for field in initialiser.fields]
        macros = {self.constant(name): value for name, value in constants.items()} | dict(other_macros)
        expressions = [*addresses, *macros]

        payload_address = probe.payload_address()
        image_address = payload_address + rom.Payload.FIRST_OFFSET
        definitions = [f"const {c_type} structs[] = {{", *(f"    {each.text}," for each in initialisers), "};"]
        files = sources.asset_sources(self._unit, self.symbol)
        image = _compile(files, _game_source([self._header], definitions, expressions))
        words = np.frombuffer(image, "<i4", len(image) // _WORD_BYTES)
        answers = dict(zip(expressions, words[: len(expressions)].tolist(), strict=True))

        for macro, expected in macros.items():
            _check_value(macro, answers[macro], expected)
        for struct, initialiser in zip(structs, initialisers, strict=True):
            for field, expected in initialiser.fields.items():
                position = (answers[f"&{struct}.{field}"] - image_address) // _WORD_BYTES
                _check_value(f"{field} of {initialiser.text}", int(words[position]), expected)
        return [LinkedStruct(image, answers[f"&{struct}"] - payload_address) for struct in structs]

    def link_together(self, initialisers: Mapping[str, str]) -> list[LinkedStruct]:
        """Make a struct of each of some C types from its initialiser, all in one image."""
        definitions = [f"const {c_type} the_{c_type} = {text};" for c_type, text in initialisers.items()]
        variables = [f"the_{c_type}" for c_type in initialisers]
        files = sources.asset_sources(self._unit, self.symbol)
        image, offsets = link_addresses(files, [self._header], definitions, variables)
        return [LinkedStruct(image, offset) for offset in offsets]


def link_addresses(
    files: Mapping[str, str], headers: Sequence[str], definitions: Sequence[str], variables: Sequence[str]
) -> tuple[bytes, list[int]]:
    """Link generated sources, and some C that uses their headers. Return the image, and each variable's offset."""
    payload_address = probe.payload_address()
    source = _game_source(headers, definitions, [f"&{variable}" for variable in variables])
    image = _compile(files, source)
    return image, (np.frombuffer(image, "<i4", len(variables)) - payload_address).tolist()


def _compile(generated: Mapping[str, str], game_source: str) -> bytes:
    return rom.link_data({**generated, "game.c": game_source}, probe.payload_address(), probe.symbols())


def _game_source(headers: Sequence[str], definitions: Sequence[str], expressions: Sequence[str]) -> str:
    """Write C that has the definitions, and puts the value of each expression at the start of the image."""
    return "\n".join(
        [
            *sources.includes(["halfword.h", *headers]),
            *definitions,
            f"{rom.FIRST_IN_DATA} const int32_t answers[] = {{",
            *(f"    (int32_t){expression}," for expression in expressions),
            "};",
            "",
        ]
    )


def _check_value(what: str, declared: int, expected: int) -> None:
    if declared != expected:
        raise error(f"its generated header makes {what} {declared}, where the files say {expected}")


def _unique_symbol(name: str) -> str:
    """Make a symbol for an asset whose own names collide, which a single command allows."""
    return f"{symbol(name)}_{zlib.crc32(name.encode()):08x}"
