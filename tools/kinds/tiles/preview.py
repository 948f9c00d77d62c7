"""Draw a background from its bytes. Its `.tiles` and `.pal` are drawn as themselves."""

from pathlib import Path

from PIL import Image

from halfword.targets.desktop.tiles import tile_atlas
from halfword.tools.kinds.contract import Options
from halfword.tools.kinds.shared.views import image_of, swatches
from halfword.tools.kinds.tiles.stored import file_for, palette_of, picture_files, picture_of
from halfword.tools.project.stored import Stored


def preview(asset: Stored, path: Path, options: Options) -> Image.Image:
    if path.suffix == ".pal":
        return image_of(swatches(palette_of(asset)), options)
    picture = picture_of(asset, file_for(asset, path))
    if path.suffix == ".tiles" and picture.tileset:
        return image_of(tile_atlas(picture.tileset)[0], options)
    return image_of(picture.colours, options)


def views(asset: Stored, inputs: list[Path]) -> list[tuple[str, Path, Options]]:
    return [(file.name, asset.folder / file.name, Options()) for file in picture_files(asset)]
