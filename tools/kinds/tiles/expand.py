"""Each level of an LDtk project is a background of its own."""

from halfword.tools.kinds.contract import AssetSettings
from halfword.tools.kinds.shared.settings import each_level
from halfword.tools.kinds.tiles.settings import Settings
from halfword.tools.project.reader import Reader


def expand(settings: Settings, read: Reader) -> list[tuple[str, AssetSettings]]:
    return [("tiles", level) for level in each_level(settings, read)]
