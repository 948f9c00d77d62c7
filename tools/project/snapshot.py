"""Where a project is, and whether anything has changed since its last good build."""

import os
import re
from typing import Any, NamedTuple

from halfword.compiler.diagnostics import blame, error
from halfword.tools.project import stamps

Summary = dict[str, Any]  # as `halfword build --json` prints it; see docs/build.md

# A guess at `out`, to find the snapshot without parsing TOML. A wrong one finds none that matches.
_OUT = re.compile(rb"""^(?:\xef\xbb\xbf)?[ \t]*out[ \t]*=[ \t]*["']([^"'\r\n]*)""", re.MULTILINE)
DEFAULT_OUT = "build"


class Project(NamedTuple):
    path: str  # the manifest's
    text: bytes
    overrides: dict[str, str]  # top-level keys given on the command line

    @classmethod
    def find(cls, place: str, **given: str | None) -> "Project":
        """`place` is a manifest or its folder. An `out` in `given` is relative to the current folder."""
        path = os.path.normpath(os.path.join(place, stamps.MANIFEST) if os.path.isdir(place) else place)
        if not os.path.isfile(path):
            raise error(
                "there is no such manifest", "name the project's folder, or start one with `halfword init`", path
            )
        with blame(path), open(path, "rb") as file:
            project = cls(path, file.read(), {key: value for key, value in given.items() if value is not None})
        if "out" in project.overrides:
            project.overrides["out"] = project.relative(project.overrides["out"])
        return project

    @property
    def root(self) -> str:
        return os.path.dirname(self.path)

    def full(self, *parts: str) -> str:
        return os.path.join(self.root, *parts)

    def relative(self, path: str) -> str:
        """From the manifest's folder, with forward slashes."""
        try:
            return os.path.relpath(os.path.realpath(path), os.path.realpath(self.root or ".")).replace(os.sep, "/")
        except ValueError:  # another drive
            return os.path.abspath(path)

    def snapshot(self, watched: dict[str, stamps.Stamp], summary: Summary) -> bytes:
        return stamps.pack(
            self._identity(), list(watched.items()), summary | {"built": [], "changed": [], "removed": []}
        )

    def unchanged_summary(self) -> Summary | None:
        """The last build's summary, if there is nothing to do."""
        guess = _OUT.search(self.text)
        out = self.overrides.get("out") or (os.fsdecode(guess[1]) if guess else DEFAULT_OUT)
        identity, watched, summary = stamps.unpack(self.full(out, stamps.STATE, "snapshot")) or (None, [], {})
        return summary if identity == self._identity() and stamps.unchanged(watched, self.root) else None

    def _identity(self) -> tuple[object, ...]:
        return os.path.basename(self.path), self.text, self.overrides
