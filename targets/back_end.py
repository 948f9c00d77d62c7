"""What a back end is: a function from a model to products."""

from collections.abc import Collection, Iterable
from typing import NamedTuple, Protocol

from halfword.compiler.limits import Limits
from halfword.compiler.models import Model
from halfword.compiler.options import Link
from halfword.compiler.parallel import MapFunction
from halfword.targets.product import Built


class BuildContext(NamedTuple):
    """What a back end is told besides the model."""

    name: str  # the asset's, which its files start with
    link: Link = "binary"  # Butano needs some data laid out its own way
    map: MapFunction = map  # runs work on any cores that are free
    in_scenes: Collection[str] = ()  # backgrounds and pictures that the link stage will lay out, among others
    console: Limits | None = None  # for the checks and sheets of a character, which show it as the console will


class BackEnd(Protocol):
    """The `build` of a target's `back_end` module."""

    def __call__(self, model: Model, context: BuildContext) -> Iterable[Built]:
        """Make the products that this target has for a model, which may be none."""
