"""The playable demo. Products add what they have, which becomes a table of rooms, each shown by a scene."""

from collections.abc import Callable
from pathlib import Path

from halfword.compiler.diagnostics import Diagnostic, error
from halfword.targets.gba.demo.actor import Actor, read_actor
from halfword.targets.gba.demo.contents import contents_sources
from halfword.targets.gba.demo.levels import DemoLevel, starting_at
from halfword.targets.gba.demo.rooms import plan_rooms
from halfword.targets.gba.demo.scenery import Background, read_backgrounds, scenery_of
from halfword.targets.gba.demo.scenes import DemoScenes, has_room_for
from halfword.targets.gba.product import GbaProduct
from halfword.targets.gba.products.background import TiledBackground
from halfword.targets.gba.products.scene import LinkedCopy
from halfword.targets.gba.products.sprite import CompiledSprite
from halfword.targets.gba.verify import rom
from halfword.targets.stored import StoredAsset

FOLDER = Path(__file__).parent

_KEEP_THE_RUNTIME = "-Wl,--gc-keep-exported"  # scenes point to functions that main.c never names


class Demo:
    """Gathers levels, backgrounds, scenes and an actor, and makes a ROM of them."""

    def __init__(self, start: tuple[int, int] | None) -> None:
        self._start = start
        self._levels: list[DemoLevel] = []
        self._backgrounds: list[Background] = []
        self._scenes: list[StoredAsset] = []
        self._actor: Actor | None = None
        self._top_down: set[str] = set()
        self._left_out: list[Diagnostic] = []

    def add_asset(self, asset: StoredAsset) -> None:
        """Have each of an asset's products add what it has. A linked copy would add the same again."""
        if asset.product(LinkedCopy):
            return
        for product in asset.record.products:
            if isinstance(product, GbaProduct):
                product.add_to_demo(asset, self)

    def add_level(self, level: DemoLevel) -> None:
        """Add a level to play."""
        self._levels.append(level)

    def add_backgrounds(self, product: TiledBackground, asset: StoredAsset) -> None:
        """Add an asset's maps, each to go behind a level or to be walked over by itself."""
        self._backgrounds += read_backgrounds(product, asset)

    def add_scene(self, asset: StoredAsset) -> None:
        """Add one of the game's own scenes, which says how its backgrounds go together."""
        self._scenes.append(asset)

    def add_actor(self, product: CompiledSprite, asset: StoredAsset) -> None:
        """Offer a figure for the player. The first that fits is taken."""
        if self._actor:
            self.leave_out(asset.record.name, "the demo has one actor")
            return
        actor = read_actor(product, asset)
        if has_room_for(actor):
            self._actor = actor
        else:
            self.leave_out(asset.record.name, "the view of the lines leaves too little VRAM, OAM or palette for it")

    def see_from_above(self, name: str) -> None:
        """Have the level and the background with that name walked from above."""
        self._top_down.add(name)

    def leave_out(self, name: str, reason: str) -> None:
        """Note something that the demo cannot show."""
        self._left_out.append(Diagnostic(f"is left out: {reason}", file=name))

    def rom(self, warn: Callable[[Diagnostic], None]) -> bytes:
        """Make the ROM, and tell `warn` what was left out."""
        if not (self._levels or self._backgrounds or self._actor):
            raise error("there is nothing to play", "compile a level, a background or a sprite for the console")
        sceneries = [scenery_of(scene, self._backgrounds) for scene in self._scenes]
        rooms = plan_rooms(self._levels, self._backgrounds, sceneries, self._top_down)
        if self._start:
            rooms[0] = rooms[0]._replace(level=starting_at(rooms[0].level, self._start))
        files = contents_sources(rooms, DemoScenes(self._actor, self.leave_out), self._actor)
        files["demo.h"] = (FOLDER / "demo.h").read_text("utf-8")
        for warning in dict.fromkeys(self._left_out):
            warn(warning)

        program = rom.build_program(*sorted(FOLDER.glob("*.c")), flags=(_KEEP_THE_RUNTIME,))
        payload = rom.Payload()
        payload.add(rom.link_data(files, rom.ROM_ADDRESS + len(program.image), program.addresses))
        return rom.link(program.image, payload)
