"""Read the art that a character file names."""

import os
from collections.abc import Mapping
from functools import cache

import numpy as np

from halfword.compiler.arrays import Bytes
from halfword.compiler.diagnostics import Faults, HalfwordError, blame, error
from halfword.compiler.geometry.boxes import area
from halfword.compiler.parts import schema
from halfword.compiler.parts.cel import Cel
from halfword.compiler.parts.groups import Selection
from halfword.compiler.parts.model import MAX_PICTURE_SIDE, LayerStack, SourceLayer, Sources, check_size
from halfword.compiler.parts.sheets import PartSheet
from halfword.formats import art, layers, picture
from halfword.formats.paths import resolve_relative
from halfword.tools.project.reader import Reader

ASEPRITE = (".aseprite", ".ase")
PHOTOSHOP = (".psd", ".psb")
LAYERED = (*PHOTOSHOP, *ASEPRITE)
_LARGEST_FILE = 1 << 30
_WHAT_SHOWS = Selection()


class ArtReader:
    """Paths are relative to the character file at `path`."""

    def __init__(self, path: str, read: Reader) -> None:
        self.path, self.read = path, read
        self.picture = cache(self._picture)
        self.sheet = cache(lambda path: PartSheet(Cel(self.picture(path))))

    def sources(self, given: schema.PartsConfig, faults: Faults) -> Sources:
        """Raises all the faults so far if there is no art to go on with."""
        source = schema.Source(full=given.source) if isinstance(given.source, str) else given.source
        wanted = {entry if isinstance(entry, str) else entry[2] for entry in given.assemble.plan or ()}
        wanted |= {name for names in given.alternates.values() for name in names}
        old_names = {new: old for old, new in given.assemble.names.items()}
        wanted = {old_names.get(name, name) for name in wanted} | set(given.assemble.names)
        selection = Selection(wanted, only_wanted=given.assemble.plan is not None and not source.painting)
        groups = given.assemble.groups
        full = head = painting = None
        with faults.at("source"):
            where = resolve_relative(self.path, source.full)
            full = self._loose(given.parts, where, faults) if given.parts else self.run(where, selection, groups)
        if full and given.assemble.names:
            full = _renamed(full, given.assemble.names, faults)
        with faults.at("source.head"):
            head = self.run(resolve_relative(self.path, source.head), selection, groups) if source.head else None
        with faults.at("source.painting"):
            painting = self.picture(resolve_relative(self.path, source.painting)) if source.painting else None

        named = {f"assemble.cuts[{n}].under": cut.under for n, cut in enumerate(given.assemble.cuts)}
        for name, limb in given.limbs.items():
            named |= {f"limbs.{name}.segments[{n}].cap": segment.cap for n, segment in enumerate(limb.segments)}
        images: dict[str, Bytes] = {}
        for key, file in named.items():
            with faults.at(key):
                images |= {file: self.picture(resolve_relative(self.path, file))} if file else {}
        if not full or (source.head and not head):
            faults.refuse()
            raise HalfwordError
        return Sources(full, head, painting, images)

    def run(self, where: str, selection: Selection = _WHAT_SHOWS, groups: bool = False) -> LayerStack:
        """Read one file or folder of layers. `groups` says whether a PSD's groups are parts."""
        if where.lower().endswith(LAYERED):
            with blame(where):
                data = self.read(self._present(where), _LARGEST_FILE)
                if where.lower().endswith(ASEPRITE):
                    from halfword.formats import aseprite_parts

                    return aseprite_parts.read(data, selection)
                from halfword.formats import psd

                return psd.read_groups(data, selection) if groups else psd.read(data, selection.wanted)
        index = where if where.lower().endswith(".json") else resolve_relative(f"{where}/", layers.INDEX)
        if not self.read.exists(index):
            help = (
                "name a .psd, an .aseprite, or a folder with a layers.json; `propose` drafts `parts` for loose pictures"
            )
            raise error(f"there is no {index}, and the file lists no parts", help)
        return layers.read(self.read(index), index, self.read.exists, self.picture)

    def _present(self, path: str) -> str:
        if not self.read.exists(path):
            raise error("there is no such file", "in a character file, paths are relative to that file")
        return path

    def _picture(self, path: str) -> Bytes:
        with blame(path):
            source = self.read.source(self._present(path))
            if not art.is_aseprite(source):
                with picture.opened(source) as image:
                    _check_sides(*image.size)
            drawing = art.read(source)
            _check_sides(*drawing.size)
        if drawing.palette is None:
            return drawing.rgba
        return Cel(drawing.rgba).where(drawing.opaque(1)).rgba

    def _loose(self, entries: list[schema.LoosePart], where: str, faults: Faults) -> LayerStack:
        sheet = where if self.read.exists(where) else None
        found: dict[str, SourceLayer] = {}
        for number, entry in enumerate(entries):
            with faults.at(
                f"parts[{number}]", *[(what, entry.name) for what in ("layer", "part") if entry.name not in found]
            ):
                if entry.name in found:
                    raise error(f".name: there is already a part {entry.name!r}", "give each its own name")
                path = resolve_relative(
                    sheet or f"{where}/", entry.image or (os.path.basename(sheet) if sheet else f"{entry.name}.png")
                )
                rgba = self.sheet(path).part(entry.box).rgba if entry.box else self.picture(path)
                cel = Cel(np.ascontiguousarray(rgba[:, ::-1]) if entry.mirror else rgba, *entry.at).trimmed()
                found[entry.name] = SourceLayer(entry.name, cel)
            check_size(len(entries), sum(area(layer.cel.box) for layer in found.values()), 0)
        return LayerStack(list(found.values()))


def _renamed(run: LayerStack, names: Mapping[str, str], faults: Faults) -> LayerStack:
    """Apply `assemble.names`, without its faulty entries."""
    known = dict.fromkeys([*(layer.name for layer in run.layers), *run.unread])
    valid: dict[str, str] = {}
    for old, new in names.items():
        with faults.at(f"assemble.names.{old}", ("layer", new), ("part", new)):
            faults.pick(known, old, "layer")
            if new in valid.values() or (new in known and new not in names):
                raise error(f"there is already a layer {new!r}", "give each its own name")
            valid[old] = new
    return run.renamed(valid)


def _check_sides(width: int, height: int) -> None:
    if max(width, height) > MAX_PICTURE_SIDE:
        raise error(f"is {width:,} by {height:,}; the limit is {MAX_PICTURE_SIDE:,} on a side", "scale it down")
