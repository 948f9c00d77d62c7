"""Compile a character."""

from typing import Any

import numpy as np
from msgspec.structs import replace
from PIL import Image

from halfword.compiler.diagnostics import Diagnostic, Faults, blame, error, refuse
from halfword.compiler.parts.assemble import Assembly, assemble
from halfword.compiler.parts.model import Sources
from halfword.compiler.rig.bind import bind, past_their_ranges
from halfword.compiler.rig.keys import Character
from halfword.compiler.rig.lint import lint
from halfword.compiler.rig.model import Rig
from halfword.formats import character, json_text, picture
from halfword.formats.asset import Fact
from halfword.targets.desktop import spine
from halfword.targets.desktop.parts import describe_parts
from halfword.tools.kinds.character import views
from halfword.tools.kinds.character.settings import ASSEMBLED, Settings
from halfword.tools.kinds.character.sources import LAYERED, Art
from halfword.tools.kinds.contract import Built, Output
from halfword.tools.project.compile import ERROR_PICTURE
from halfword.tools.project.reader import Reader
from halfword.tools.project.workers import map_threads


def build(settings: Settings, read: Reader) -> Built:
    if len(settings.sources) != 1:
        raise error(f"{settings.name}: a character has one source, its character file, not {len(settings.sources)}")
    (path,), faults = settings.sources, Faults()
    with blame(path):
        if path.lower().endswith((*LAYERED, ".png", "layers.json")) or not (read.exists(path) or "." in path[-6:]):
            raise error("is not a character file", f"draft one with `halfword character propose {path} -o NAME.toml`")
        given = character.parse(read(path, character.MAX_BYTES), path, faults)
        assembly, rig = rigged(given, Art(path, read).sources(given, faults), faults)
        built = _outputs(settings, given, assembly, rig)
    return built._replace(warnings=[warning._replace(file=path) for warning in built.warnings])


def rigged(given: Character, sources: Sources, faults: Faults) -> tuple[Assembly, Rig]:
    assembly = assemble(given, sources, faults)
    rig = bind(given, assembly, faults)
    faults.refuse()
    return assembly, rig


def _outputs(settings: Settings, given: Character, assembly: Assembly, rig: Rig) -> Built:
    name, emit = settings.name, set(settings.emit)
    emit = {one for one in emit if settings.target in ("both", "gba" if one == "rig" else "desktop")}
    warnings = [*assembly.warnings, *lint(rig, assembly), *past_their_ranges(rig, assembly)]
    facts: dict[str, Fact] = {"parts": len(assembly.parts), "bones": len(assembly.bones), "clips": len(rig.clips)}
    outputs: list[Output] = []
    pictures: list[tuple[str, str, Image.Image]] = []  # encoded together, since that is most of the work
    declarations: list[str] = []

    if set(settings.emit) - set(ASSEMBLED):
        skeleton = spine.skeleton_document(rig)
        report, failures = _checked(settings, given, assembly, rig, skeleton, warnings)
        outputs.append(Output("check.json", "report", report))
        warnings += failures
    refuse(warnings * settings.strict)
    if "rig" in emit:
        from halfword.tools.kinds.character.console import for_console

        chosen = replace(given.gba, height=settings.height or given.gba.height, form=settings.form or given.gba.form)
        console = for_console(name, rig, assembly.box, chosen)
        refuse([*console.warnings] * settings.strict)
        outputs, declarations = console.outputs + outputs, list(console.declarations)
        facts, warnings = facts | console.facts, [*warnings, *console.warnings]
    if emit & {"spine", "gltf"}:
        from halfword.targets.desktop import gltf
        from halfword.targets.desktop.atlas import Atlas

        atlas = Atlas.of(f"{name}.atlas.png", rig.pieces)
        pictures.append((atlas.file, "desktop texture", Image.fromarray(atlas.picture())))
        if "spine" in emit:
            outputs.append(Output(f"{name}.spine.json", "desktop skeleton", json_text.write(skeleton)))
            outputs.append(Output(f"{name}.atlas", "desktop atlas", spine.atlas_text(rig, atlas)))
        if "gltf" in emit:
            outputs.append(
                Output(f"{name}.gltf", "desktop scene", json_text.write(gltf.document(given.key or name, rig, atlas)))
            )
    if "parts" in emit:
        described = describe_parts(assembly)
        outputs.append(Output("parts.json", "desktop parts", json_text.write(described, indent=2)))
        cels = {
            one.name: one.cel
            for one in [*assembly.parts, *(a for found in assembly.alternates.values() for a in found)]
        }
        pictures += [
            (one.file, "desktop part", Image.fromarray(np.asarray(cels[one.name].rgba))) for one in described.parts
        ]
    if "views" in emit:
        pictures += [(f"views/{title}.png", "desktop view", image) for title, image in views.stills(assembly, rig)]
    encoded = map_threads(lambda image: picture.png(image, quick=True), [image for *_, image in pictures])
    outputs += [Output(file, role, data) for (file, role, _), data in zip(pictures, encoded, strict=True)]
    if formats := sorted(emit & {"gif", "apng"}):
        from halfword.tools.kinds.character.films import films

        outputs += [Output(f"clips/{file}", "desktop clip", data) for file, data in films(rig, assembly.box, formats)]
    return Built(outputs, facts, warnings, declarations)


def _checked(
    settings: Settings,
    given: Character,
    assembly: Assembly,
    rig: Rig,
    skeleton: dict[str, Any],
    warnings: list[Diagnostic],
) -> tuple[bytes, list[Diagnostic]]:
    """The report, and the failures that only warn. Others raise, with the first failing joints drawn."""
    from halfword.compiler.rig.checks import run_checks
    from halfword.compiler.rig.checks.subject import Subject

    report = run_checks(Subject(given, assembly, rig, list(spine.faults_in(skeleton))))
    stopping = [fault for bar in report.bars if bar.stops for fault in bar.faults()]
    others = [fault for bar in report.bars if not bar.stops for fault in bar.faults()]
    if stopping and stopping[-1].message.startswith("SEAM_OVER_RANGE"):
        drawn = settings.name + ERROR_PICTURE, picture.png(views.joints(assembly, rig))
        stopping[-1] = stopping[-1]._replace(picture=drawn)
    if stopping:
        refuse(stopping + (warnings + others) * settings.strict)
    return json_text.write(report, indent=2), others
