"""The `halfword` program."""

import atexit
import gc
import os
import sys
from contextlib import suppress


def main() -> None:
    # numpy's BLAS would start a thread for each core, which Halfword has no use for.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing makes many objects and no garbage.
    gc.set_threshold(200_000)

    from halfword.tools.commands import cli

    try:
        cli(prog_name="halfword")
    except SystemExit as leaving:
        # Taking the interpreter down object by object would add a twentieth to a small build.
        atexit._run_exitfuncs()
        with suppress(OSError):
            sys.stdout.flush()
            sys.stderr.flush()
        os._exit(leaving.code if isinstance(leaving.code, int) else 1)


if __name__ == "__main__":
    main()
