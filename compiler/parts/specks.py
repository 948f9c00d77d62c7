"""Clean away the specks that a layer-splitting model leaves, by a measure that scales with the figure."""

from collections.abc import Iterable

from halfword.compiler.geometry.islands import islands
from halfword.compiler.graphics.frames import bounds
from halfword.compiler.parts.cel import Cel
from halfword.compiler.parts.model import REFERENCE_HEIGHT


def figure_unit(cels: Iterable[Cel]) -> float:
    """What to multiply a threshold in pixels by."""
    rows = [cel.y + row for cel in cels if (box := bounds(cel.art))[3] for row in (box[1], box[1] + box[3])]
    return max(max(rows, default=0) - min(rows, default=0), 1) / REFERENCE_HEIGHT


def despeckled(cel: Cel, unit: float) -> Cel:
    """Only the islands of art that have 40 pixels, and a hundredth of the largest's. Both shrink with the figure."""
    labels, areas = islands(cel.art, diagonal=True)
    least = max(40 * unit**2, areas.max() / 100 * min(unit, 1) ** 2)
    return cel.where((areas >= least)[labels]).trimmed() if least > 1 else cel
