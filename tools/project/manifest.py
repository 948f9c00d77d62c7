"""`halfword.toml`: the project's options, and a job for each asset, with defaults and globs worked out."""

import glob
import os
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import PurePosixPath
from types import MappingProxyType
from typing import Annotated, Any, NamedTuple

from msgspec import Meta, Struct
from msgspec.structs import replace

from halfword.compiler.diagnostics import Diagnostic, HalfwordError, blame, error, in_asset, refuse, try_each
from halfword.compiler.options import Link, Target
from halfword.compiler.scenes.settings import SceneSettings
from halfword.formats import toml_text
from halfword.formats.validation import convert, unknown_key
from halfword.targets.gba.products.room_table import ROOMS
from halfword.targets.gba.products.scene import SCENES
from halfword.tools.kinds.catalogue import KINDS
from halfword.tools.project import stamps
from halfword.tools.project.asset import check_name
from halfword.tools.project.folders import asset_folder
from halfword.tools.project.globs import Globber
from halfword.tools.project.job import Job, job_from_table
from halfword.tools.project.reader import STDIN, Reader, SourceCache
from halfword.tools.project.references import named_palettes, resolve_palettes, resolve_scenes
from halfword.tools.project.rooms.plan import RoomsEntry, RoomsPlan, plan_rooms, read_entry
from halfword.tools.project.snapshot import DEFAULT_OUT, Project

_KIND_OF_TABLE = {kind.TABLE: name for name, kind in KINDS.items()}
_TABLES = [*_KIND_OF_TABLE, SCENES, ROOMS]
_UNITS = {"": 1, "b": 1, "kb": 1 << 10, "kib": 1 << 10, "mb": 1 << 20, "mib": 1 << 20}
_SIZE = re.compile(r"\s*(?P<number>[0-9]{1,12}(?:\.[0-9]+)?)\s*(?P<unit>[a-z]*)\s*")

Table = dict[str, Any]


class Options(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The manifest's top-level keys."""

    out: Annotated[str, Meta(pattern=r"^[^\x00\n]+$")] = DEFAULT_OUT
    target: Target = "both"
    link: Link = "binary"
    runtime: bool = False  # also write the C runtime beside the linked sources
    rom_budget: Annotated[int, Meta(ge=0)] | str | None = None


class Manifest(NamedTuple):
    """A manifest that has been read."""

    options: Options
    rom_budget: int | None  # bytes
    jobs: list[Job]
    watched: dict[str, stamps.Stamp]  # the folders and files that decide what the jobs are
    errors: list[Diagnostic]  # each costs an asset, but the others can still be built
    cache: SourceCache  # with what was parsed to plan the jobs
    scenes: Mapping[str, SceneSettings] = MappingProxyType({})
    rooms: Sequence[RoomsPlan] = ()  # their jobs are among the others

    @property
    def has_linked_assets(self) -> bool:
        """Tell whether the link stage has assets of its own to make."""
        return bool(self.scenes or self.rooms)


class _Entry(NamedTuple):
    """One asset's table, as it is written."""

    kind: str
    key: str
    values: object
    defaults: Table

    @property
    def where(self) -> str:
        return f"{KINDS[self.kind].TABLE}.{self.key}"


def read_manifest(project: Project) -> Manifest:
    """Read a project's manifest, and raise all of its faults together."""
    with blame(project.path):
        document = toml_text.parse(project.text)
        known = [*Options.__struct_fields__, "defaults", *_TABLES]
        faults = [unknown_key("", key, known) for key in document if key not in known]

        options = Options()
        rom_budget = None
        try:
            given = {key: document[key] for key in Options.__struct_fields__ if key in document}
            options = convert(given | project.overrides, Options)
            rom_budget = _parse_size(options.rom_budget)
            _check_out(project, options.out)
        except HalfwordError as caught:
            faults += caught.diagnostics

        globber = Globber(project.root, options.out)
        jobs = []
        try:
            for entry_jobs in try_each(lambda entry: _jobs(entry, globber), _entries(document, options)):
                jobs += entry_jobs
        except HalfwordError as caught:
            faults += caught.diagnostics
        scenes = {}
        try:
            scenes = _scenes(document, options)
        except HalfwordError as caught:
            faults += caught.diagnostics
        rooms = []
        try:
            rooms = _rooms(document, options, globber)
        except HalfwordError as caught:
            faults += caught.diagnostics
        refuse(list(dict.fromkeys(faults)))
        manifest = _planned(options, jobs, scenes, rooms, globber)
    errors = [fault._replace(file=fault.file or project.path) for fault in manifest.errors]
    return manifest._replace(rom_budget=rom_budget, errors=errors)


def manifest_of(job: Job, out: str) -> Manifest:
    """Make the manifest that would have only this entry. Its paths are from the current folder."""
    return _planned(Options(out=out), [job], {}, [], Globber("", out))


def manifest_of_rooms(table: Mapping[str, Any], out: str) -> Manifest:
    """Do the same for a table of rooms."""
    entry = read_entry(table, "")
    check_name(entry.template.name)
    return _planned(Options(out=out, link=entry.template.link), [], {}, [entry], Globber("", out))


def folder_key(folder: str) -> str:
    """Spell a folder as a disk would where neither case nor the form of an accent counts."""
    return unicodedata.normalize("NFC", folder).casefold()


def folder_collisions(folders: Sequence[str]) -> list[Diagnostic]:
    """Find assets that would be one folder on some disks."""
    owners: dict[str, str] = {}
    faults = []
    for folder in folders:
        key = folder_key(folder)
        if key in owners:
            message = f"{owners[key]!r} and {folder!r} would collide, since they would be one folder"
            faults.append(Diagnostic(message, "give one another name: case does not tell them apart"))
        owners.setdefault(key, folder)
    return faults


def _parse_size(size: int | str | None) -> int | None:
    if not isinstance(size, str):
        return size
    match = _SIZE.fullmatch(size.lower())
    if not match or match["unit"] not in _UNITS:
        raise error(f"rom_budget: {size!r} is not a size", 'give bytes, or write it like "512 KB" or "4 MB"')
    return int(float(match["number"]) * _UNITS[match["unit"]])


def _check_out(project: Project, out: str) -> None:
    folder = os.path.join(os.path.realpath(project.full(out)), "")
    if os.path.realpath(project.path).startswith(folder):
        raise error(f"out: {out!r} holds the project itself", 'give outputs a folder of their own, like "build"')


def _table(value: object, where: str) -> Table:
    if not isinstance(value, dict):
        raise error(f"{where}: {value!r} is not a table", "an asset starts with a row like [levels.zoo]")
    return value


def _entries(document: Table, options: Options) -> Iterator[_Entry]:
    all_defaults = _table(document.get("defaults", {}), "defaults")
    refuse([unknown_key("defaults", key, _TABLES) for key in all_defaults if key not in _TABLES])
    for table, kind in _KIND_OF_TABLE.items():
        defaults = _table(all_defaults.get(table, {}), f"defaults.{table}")
        if defaults:
            job_from_table(kind, {"name": "", "sources": [], **defaults}, f"defaults.{table}")
        for key, values in _table(document.get(table, {}), table).items():
            yield _Entry(kind, key, values, {"target": options.target, "link": options.link, **defaults})


def _scenes(document: Table, options: Options) -> dict[str, SceneSettings]:
    """Check the scenes' tables."""
    defaults = _table(_table(document.get("defaults", {}), "defaults").get(SCENES, {}), f"defaults.{SCENES}")
    convert(defaults, SceneSettings, f"defaults.{SCENES}")
    tables = _table(document.get(SCENES, {}), SCENES)

    def read(name: str) -> SceneSettings:
        where = f"{SCENES}.{name}"
        with in_asset(asset_folder("scene", name)):
            check_name(name)
        scene = convert({"link": options.link, **defaults, **_table(tables[name], where)}, SceneSettings, where)
        if scene.link == "butano":
            message = f'{where}: with link = "butano", Butano lays out video memory itself'
            raise error(message, 'set link = "asm" for the scene and its assets, or leave the scene out')
        return scene

    return dict(zip(tables, try_each(read, tables), strict=True))


def _rooms(document: Table, options: Options, globber: Globber) -> list[RoomsEntry]:
    """Check the tables of rooms, and fill in their patterns."""
    defaults = _table(_table(document.get("defaults", {}), "defaults").get(ROOMS, {}), f"defaults.{ROOMS}")
    if defaults:
        read_entry({"name": "", "sources": [], **defaults}, f"defaults.{ROOMS}")
    tables = _table(document.get(ROOMS, {}), ROOMS)

    def read(key: str) -> RoomsEntry | None:
        where = f"{ROOMS}.{key}"
        values = {"name": key, "target": options.target, "link": options.link, **defaults, **_table(tables[key], where)}
        if isinstance(values.get("sources"), str):
            values["sources"] = [values["sources"]]
        entry = read_entry(values, where)
        template = _filled_job(entry.template, {}, where, globber)
        return entry._replace(template=template) if template else None

    return [entry for entry in try_each(read, tables) if entry]


def _jobs(entry: _Entry, globber: Globber) -> list[Job]:
    """Return an entry's job, or one for each file that its `each` matches."""
    values = entry.defaults | _table(entry.values, entry.where)
    if isinstance(values.get("sources"), str):
        values["sources"] = [values["sources"]]
    each = values.pop("each", None)
    implied = {"name": entry.key} if each is None else {"name": "{stem}", "sources": ["{path}"]}
    template = job_from_table(entry.kind, implied | values, entry.where, also=["each"])
    if each is None:
        placeholders: list[dict[str, str]] = [{}]
    elif isinstance(each, str):
        paths = _matches(each, f"{entry.where}.each", globber)
        placeholders = [{"{path}": path, "{stem}": PurePosixPath(path).stem} for path in paths]
    else:
        raise error(f"{entry.where}.each: {each!r} is not a pattern", 'write it like "levels/*.png"')
    jobs = try_each(lambda words: _filled_job(template, words, entry.where, globber), placeholders)
    return [job for job in jobs if job]


def _filled_job(template: Job, words: dict[str, str], where: str, globber: Globber) -> Job | None:
    """Fill in a job's placeholders and patterns. Return None if a pattern matches nothing."""
    escaped_words = {word: glob.escape(text) for word, text in words.items()}
    groups = []
    has_pattern = False
    for written in template.sources:
        source = written.replace("\\", "/")
        path = _fill(source, words)
        if globber.is_pattern(source) and globber.is_pattern(path):
            has_pattern = True
            groups.append(_matches(_fill(source, escaped_words), f"{where}.sources", globber))
        else:
            groups.append([path])
    sources = [path for group in groups for path in group]
    if STDIN in sources or any("\0" in source for source in sources):
        raise error(f"{where}.sources: {template.sources!r} must name files")
    name = _fill(template.name, words)
    with in_asset(asset_folder(template.kind, name)):
        check_name(name)
    return replace(template, name=name, sources=sources, has_pattern=has_pattern) if all(groups) else None


def _matches(pattern: str, where: str, globber: Globber) -> list[str]:
    paths = globber.matches(pattern)
    if not paths:
        globber.unmatched.append(
            Diagnostic(f"{where}: nothing matches {pattern!r}", "paths are relative to the manifest")
        )
    return paths


def _fill(text: str, words: dict[str, str]) -> str:
    return re.sub(r"\{\w+\}", lambda word: words.get(word[0], word[0]), text)


def _planned(
    options: Options, jobs: list[Job], scenes: dict[str, SceneSettings], rooms: list[RoomsEntry], globber: Globber
) -> Manifest:
    """Split each entry into the jobs that it stands for, and resolve the names by which they refer to each other."""
    cache = SourceCache()
    palettes = named_palettes(jobs)
    planned = []
    for job in jobs:
        with _planning(job.folder, globber, cache) as read:
            planned += resolve_palettes(job, palettes).plan(read)
    plans = []
    for entry in rooms:
        with _planning(asset_folder(ROOMS, entry.template.name), globber, cache) as read:
            entry = entry._replace(template=resolve_palettes(entry.template, palettes))
            plans.append(plan_rooms(entry, read))
            planned += plans[-1].jobs

    room_scenes = {name: scene for plan in plans for name, scene in plan.bare_scenes().items()}
    planned = resolve_scenes(planned, scenes | room_scenes)
    if options.target == "desktop":
        scenes = {}  # their art is drawn as for the console, but there is no video memory to lay out
    linked = [asset_folder("scene", name) for name in (*scenes, *room_scenes)]
    linked += [asset_folder(ROOMS, plan.name) for plan in plans]
    refuse(folder_collisions([*(job.folder for job in planned), *linked]))
    cache.expect(source for job in planned for source in job.sources)
    return Manifest(options, None, planned, globber.folders, globber.unmatched, cache, scenes, plans)


@contextmanager
def _planning(folder: str, globber: Globber, cache: SourceCache) -> Iterator[Reader]:
    """Yield a reader whose files are watched as globbed folders are. An error costs only this entry."""
    read = Reader(globber.root, cache)
    try:
        with in_asset(folder):
            yield read
    except HalfwordError as caught:
        globber.unmatched += caught.diagnostics
    finally:
        globber.folders |= {path: stamps.stamp_of(stat) for path, stat in read.opened.items()}
