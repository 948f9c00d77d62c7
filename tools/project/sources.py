"""The text that a build generates for compilers and build systems, beside the assets themselves."""

import posixpath
from collections.abc import Sequence

from halfword.targets.gba import integration, runtime
from halfword.targets.gba.linking import header, includes, link_files
from halfword.targets.gba.symbols import marked, symbol
from halfword.tools.project.compile import Asset
from halfword.tools.project.manifest import Manifest

LINKED = "src"  # one flat folder, since Butano and devkitPro's makefiles do not search below one


def asset_sources(asset: Asset, link: str) -> dict[str, bytes]:
    """An asset's assembly or C, and its headers."""
    binaries = {file.name: asset.files[file.name] for file in asset.record.files if file.for_console}
    if link == "binary" or not binaries:
        return {}
    record, form = asset.record, "c" if link == "c" else "asm"
    return {name: text.encode() for name, text in link_files(record, binaries, asset.declarations, form).items()}


def project_files(
    manifest: Manifest, manifest_name: str, rules: Sequence[tuple[list[str], list[str]]]
) -> dict[str, bytes]:
    """By path below the output folder. `rules` are each asset's outputs and inputs."""
    options = manifest.options
    folder = posixpath.join(options.out, LINKED)
    linked = [posixpath.basename(p) for outputs, _ in rules for p in outputs if posixpath.dirname(p) == folder]
    files = {}
    if options.link != "binary" or linked:
        headers = (symbol(f"{job.kind}_{job.settings.name}") + ".h" for job in manifest.jobs)
        files["assets.h"] = header("assets", includes(filter(set(linked).__contains__, headers)))
    if options.runtime or options.link == "butano":
        files |= {path.name: marked(path) for path in runtime.sources()}
    linked += files

    texts = {f"{LINKED}/{name}": text for name, text in files.items()}
    texts["assets.d"] = integration.depfile((outputs, [manifest_name, *inputs]) for outputs, inputs in rules)
    texts["assets.mk"] = integration.make_list(name for name in linked if not name.endswith(".h"))
    texts["assets.cmake"] = integration.cmake_list(linked, [manifest_name, *manifest.globbed])
    return {name: text.encode(errors="surrogateescape") for name, text in texts.items()}
