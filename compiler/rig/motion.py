"""Clips: keys on bones' properties, and which alternates show."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from halfword.compiler.arrays import Bools, Floats
from halfword.compiler.rig.skeleton import PROPERTIES, Skeleton

IDLE = "idle"


class Channel(NamedTuple):
    """Keys, and the cubic Bézier from each to the next. Before the first and after the last, the value holds."""

    times: Floats  # (n,) seconds
    values: Floats  # (n,)
    handles: Floats  # (n - 1, 4): time, value, time, value; NaN for a straight line
    stepped: Bools  # (n - 1,)

    def at(self, times: Floats) -> Floats:
        if len(self.times) < 2:
            return np.full(len(times), self.values[0])
        key = (self.times.searchsorted(times + 1e-9, side="right") - 1).clip(0, len(self.handles) - 1)
        t0, t3, v0, v3 = self.times[key], self.times[key + 1], self.values[key], self.values[key + 1]
        t1, v1, t2, v2 = self.handles[key].T
        share = ((times - t0) / (t3 - t0)).clip(0, 1)
        along, step = share, 0.25
        # With handles at thirds, time runs evenly along the curve. Otherwise it still only grows, so bisect.
        if (np.abs(2 * t1 - t0 - t2) + np.abs(2 * t2 - t1 - t3) > 1e-5).any():
            along = np.full(len(times), 0.5)
            for _ in range(28):
                along, step = along + np.where(_cubic(t0, t1, t2, t3, along) < times, step, -step), step / 2
        value = np.where(np.isnan(t1), v0 + (v3 - v0) * share, _cubic(v0, v1, v2, v3, along))
        return np.where(times + 1e-9 >= t3, v3, np.where(self.stepped[key] | (share == 0), v0, value))


class Sine(NamedTuple):
    """What a channel of the idle was generated from."""

    amp: float
    period: float
    phase: float
    chain: str | None


@dataclass(frozen=True)
class Clip:
    name: str
    duration: float
    loop: bool = True
    channels: Mapping[tuple[str, str], Channel] = field(default_factory=dict)  # by bone and property
    shows: Mapping[str, list[tuple[float, str]]] = field(default_factory=dict)  # by part; "" shows nothing
    sines: Mapping[tuple[str, str], Sine] = field(default_factory=dict)
    shut: float | None = None  # when its blink has the eyes shut

    def values(self, skeleton: Skeleton, times: Floats) -> Floats:
        values = skeleton.at_rest(len(times))
        for (bone, prop), channel in self.channels.items():
            values[:, skeleton.index[bone], PROPERTIES.index(prop)] = channel.at(times)
        return values

    def skin(self, skeleton: Skeleton, times: Floats) -> Floats:
        return skeleton.skin(self.values(skeleton, times))

    def showing(self, part: str, time: float) -> str:
        changes = self.shows.get(part, [])
        past = bisect_right(changes, time + 1e-9, key=lambda change: change[0])
        return changes[past - 1][1] if past else part

    def times(self, rate: float) -> Floats:
        """Evenly spaced, about `rate` a second. A loop leaves out its end, which is its start."""
        count = max(round(self.duration * rate), 1)
        return np.linspace(0, self.duration, count + 1)[: count if self.loop else None]

    def every_frame(self) -> Floats:
        """The times that a game could show, and its keys'."""
        return np.union1d(self.times(60), self.key_times())

    def key_times(self) -> Floats:
        return np.unique(np.concatenate([[0, self.duration], *(one.times for one in self.channels.values())]))


STILL = Clip("rest", 1)  # for a character with no clips


def sloped(times: Floats, values: Floats, slopes: Floats) -> Floats:
    """Handles at thirds, along each key's slope."""
    third = np.diff(times) / 3
    ends = [times[:-1] + third, values[:-1] + slopes[:-1] * third, times[1:] - third, values[1:] - slopes[1:] * third]
    return np.stack(ends, axis=1)


def rounded(times: Floats, values: Floats, handles: Floats, stepped: Bools | None = None) -> Channel:
    """To the precision that files have, so that every back-end plays the same motion."""
    handles = np.stack([column.round(4 if n % 2 else 6) for n, column in enumerate(handles.T)], axis=1)
    stepped = np.zeros(len(handles), bool) if stepped is None else stepped
    return Channel(times.round(6), values.round(4) + 0.0, handles + 0.0, stepped)


def _cubic(a: Floats, b: Floats, c: Floats, d: Floats, s: Floats) -> Floats:
    return np.asarray((1 - s) ** 2 * ((1 - s) * a + 3 * s * b) + s**2 * (3 * (1 - s) * c + s * d))
