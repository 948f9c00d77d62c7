"""The outcome of one requirement, as check.json gives it."""

from typing import Literal

from msgspec import Struct, field

from halfword.compiler.diagnostics import Diagnostic


class Verdict(Struct, kw_only=True, omit_defaults=True):
    """The outcome of one requirement. Only PASS lets the build go on."""

    name: str
    kind: str
    animation: str
    fps: int  # the rate that it was sampled at, besides the clip's keys
    status: Literal["PASS", "FAIL", "NOT MEASURABLE"]
    quantity: str = field(name="what")
    value: float | None = None
    minimum: float | None = field(default=None, name="least")
    maximum: float = field(name="most")
    time: float  # of the worst frame, in seconds
    detail: str = ""  # where it is worst, or why it cannot be measured
    remedy: str = ""
    lines: list[list[list[float]]] = []  # pairs of points in that frame: what was measured, then what against

    @property
    def limit(self) -> str:
        """Put the limits into words."""
        if self.minimum is None:
            return f"at most {self.maximum:g}"
        return f"from {self.minimum:g} to {self.maximum:g}"

    def fault(self) -> Diagnostic:
        """Describe a requirement that did not pass."""
        text = f"requirement {self.name!r}: {self.status} at {self.time:.3g} s of {self.animation!r}: "
        if self.value is None:
            return Diagnostic(text + self.detail, self.remedy)
        text += f"{self.quantity} is {self.value:g}; it must be {self.limit}"
        return Diagnostic(f"{text} ({self.detail})" if self.detail else text, self.remedy)
