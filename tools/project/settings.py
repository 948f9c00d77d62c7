"""Check plain values against a settings type, and say what is wrong with every one that does not fit."""

import typing
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

import msgspec

from halfword.compiler.diagnostics import Diagnostic, refuse

S = TypeVar("S", bound=msgspec.Struct)

_PLAIN = {"`int`": "a whole number", "`float`": "a number", "`str`": "text", "`bool`": "true or false"}
_PLAIN |= {"`array`": "a list", "`array | null`": "a list", "`object`": "a table", ", got": ", not"}


def convert(values: Mapping[str, Any], shape: type[S], where: str = "", also: Iterable[str] = ()) -> S:
    """`where` is the dotted key of the table that the values came from, and `also` its other keys."""
    try:
        return msgspec.convert(values, shape)
    except msgspec.ValidationError as caught:
        refuse(_faults(values, shape, where, also) or [Diagnostic(f"{where}: {caught}".removeprefix(": "))])
        raise


def unknown_key(where: str, key: str, known: Iterable[str]) -> Diagnostic:
    return Diagnostic(f"{where}.{key}: no such key".removeprefix("."), _suggest(key, known))


def _faults(
    values: Mapping[str, Any], shape: type[msgspec.Struct], where: str, also: Iterable[str]
) -> list[Diagnostic]:
    """msgspec stops at the first fault, so go through the fields one at a time."""
    fields = {field.encode_name: field for field in msgspec.structs.fields(shape)}
    faults = [unknown_key(where, key, [*fields, *also]) for key in values if key not in fields]
    misspelt = " ".join(fault.help for fault in faults if fault.help.startswith("did"))
    for name, field in fields.items():
        place = f"{where}.{name}".removeprefix(".")
        if name in values:
            try:
                msgspec.convert(values[name], field.type)
            except msgspec.ValidationError as caught:
                choices = ", ".join(map(str, _choices(field.type)))
                problem = str(caught).partition(" - at ")[0].replace("Expected", "it must be")
                for term, plain in _PLAIN.items():
                    problem = problem.replace(term, plain)
                help = f"use one of {choices}" if choices else ""
                if "be a list" in problem and not choices:
                    help = "write a list, like [32, 48]" if "int" in str(field.type) else 'write a list, like ["a"]'
                faults.append(Diagnostic(f"{place}: {values[name]!r} does not fit: {problem}", help))
        elif field.required and repr(name) not in misspelt:
            faults.append(Diagnostic(f"{place}: is missing"))
    return faults


def _choices(annotation: Any) -> list[object]:
    if typing.get_origin(annotation) is typing.Literal:
        return list(typing.get_args(annotation))
    return [choice for inner in typing.get_args(annotation) for choice in _choices(inner)]


def _suggest(word: str, known: Iterable[str]) -> str:
    import difflib

    known = list(known)
    close = difflib.get_close_matches(word.lower(), known, n=1)
    return f"did you mean {close[0]!r}?" if close else f"the keys here are {', '.join(known)}"
