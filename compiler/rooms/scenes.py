"""The scene of one room."""

from collections import Counter
from collections.abc import Mapping

from halfword.compiler.rooms.settings import RoomSettings
from halfword.compiler.scenes.settings import LayerSettings, SceneSettings

_MAX_INSTANCES = 128


def room_scene(settings: RoomSettings, art: str | None, classes: Mapping[str, int]) -> SceneSettings:
    """Add a room's art, and the sprites of the `classes` that it has so many of, to what every room shows."""
    sprites = Counter(settings.sprites)
    for name, cast in settings.classes.items():
        if count := classes.get(name):
            sprites.update({cast: count} if isinstance(cast, str) else cast)
    behind = [layer for layer in settings.layers if not layer.foreground]
    in_front = [layer for layer in settings.layers if layer.foreground]
    keys = {key: getattr(settings, key) for key in SceneSettings.__struct_fields__}
    keys["backgrounds"] = (*behind, *([LayerSettings(name=art)] if art else []), *in_front)
    keys["sprites"] = {sprite: min(count, _MAX_INSTANCES) for sprite, count in sprites.items()}
    return SceneSettings(**keys)
