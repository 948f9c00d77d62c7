"""Build whenever something is saved."""

import os
from collections.abc import Callable, Iterator

import watchfiles

from halfword.compiler.diagnostics import HalfwordError
from halfword.tools.project.snapshot import Summary


def watch(root: str, build: Callable[[], Summary]) -> Iterator[Summary | HalfwordError]:
    """Each build that did something, or that fails in a new way. It never ends."""
    root = os.path.realpath(root)
    folders = {root}
    last: object = None
    while True:
        watching, begun = set(folders), False
        # The first timeout shows that the watcher is listening, so no save can slip in before it.
        for changes in watchfiles.watch(
            *filter(os.path.isdir, watching), watch_filter=_is_the_user_s, yield_on_timeout=True, rust_timeout=100
        ):
            if begun and not changes:
                continue
            begun = True
            try:
                summary = build()
                inputs = [path for asset in summary["assets"] for path in asset["inputs"]]
                inputs += [*summary["globbed"], *(fault["file"] for fault in summary["errors"])]
                paths = (os.path.realpath(os.path.join(root, path)) for path in inputs)
                outside = (path for path in paths if not (path + os.sep).startswith(root + os.sep))
                folders |= {path if os.path.isdir(path) else os.path.dirname(path) for path in outside}
                if summary["built"] or summary["changed"] or summary["errors"] != last:
                    yield summary
                last = summary["errors"]
            except HalfwordError as caught:
                if str(caught) != last:
                    yield caught
                last = str(caught)
            if folders != watching:
                break


def _is_the_user_s(change: watchfiles.Change, path: str) -> bool:
    # A failing build writes its state every time, and must not set itself off again.
    return ".halfword" not in path and f"{os.sep}.git{os.sep}" not in path
