"""What a check yields, and the arithmetic that several checks share."""

from collections.abc import Iterable

import numpy as np
from msgspec import Struct, field

from halfword.compiler.arrays import Floats
from halfword.compiler.diagnostics import Diagnostic

ROUNDING_ERROR = 1e-3  # pixels; less motion than this counts as none


class Measurement(Struct, omit_defaults=True):
    """A value that was measured, and its limit. It has a remedy only if it fails."""

    target: str = field(name="of")  # for people: a part, a joint or a clip, and the frame or angle that was worst
    quantity: str = field(name="what")
    value: float
    remedy: str
    maximum: float | None = field(default=None, name="most")
    minimum: float | None = field(default=None, name="least")
    declared: str = ""  # the file's reason for a fault that is meant

    def __post_init__(self) -> None:
        self.value = round(float(self.value), 4)
        if self.maximum is not None:
            self.maximum = round(self.maximum, 6)
        if self.minimum is not None:
            self.minimum = round(self.minimum, 6)
        if self.passes:
            self.remedy = ""

    @property
    def passes(self) -> bool:
        """Tell whether the value is within its limits."""
        is_low_enough = self.maximum is None or self.value <= self.maximum
        is_high_enough = self.minimum is None or self.value >= self.minimum
        return is_low_enough and is_high_enough

    def fault(self, check_name: str) -> Diagnostic:
        """Describe the failure for the user."""
        limit = f"at most {self.maximum:g}" if self.maximum is not None else f"at least {self.minimum:g}"
        message = f"{check_name}: {self.target}: {self.quantity} is {self.value:g}; it must be {limit}"
        return Diagnostic(message, self.remedy)


def all_pass(measurements: Iterable[Measurement]) -> bool:
    """Tell whether every measurement is within its limits."""
    return all(measurement.passes for measurement in measurements)


def worst_frame(values: Floats) -> tuple[float, int]:
    """Find the largest of some values, (frames, ...), and the frame that it is in."""
    peaks = np.reshape(values, (len(values), -1)).max(axis=1)
    return float(peaks.max()), int(peaks.argmax())


def upright_angles(skin_matrices: Floats) -> Floats:
    """Measure one bone's turn on screen in each frame, in degrees counter-clockwise, from -180 to 180.

    The upright axis is followed, because mirroring a part does not turn it.
    """
    axis_x, axis_y = skin_matrices[:, :2, 1].T
    return np.asarray(np.degrees(np.arctan2(axis_x, axis_y)))


def travel(points: Floats) -> Floats:
    """Measure how far each point, (frames, ..., 2), is from where it was in the first frame."""
    return np.asarray(np.linalg.norm(points - points[0], axis=-1))
