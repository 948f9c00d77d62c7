"""The `halfword` program."""

import gc
import os


def main() -> None:
    # numpy's BLAS would start a thread for each core, which Halfword has no use for.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing makes many objects and no garbage.
    gc.set_threshold(200_000)

    from halfword.tools.commands import cli

    cli(prog_name="halfword")


if __name__ == "__main__":
    main()
