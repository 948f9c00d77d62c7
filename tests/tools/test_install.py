import os
import shutil
import subprocess
import sys
import sysconfig

from support import CAVERN, ROOT


def test_a_wheel_works_outside_the_checkout(here):
    shutil.copytree(ROOT, "source", ignore=shutil.ignore_patterns(".*", "build", "*.egg-info", "__pycache__"))
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "install", "--no-deps", "--no-build-isolation", "--target", "site", "./source"], check=True)
    shutil.rmtree("source")
    assert {path.name for path in (here / "site").iterdir() if "." not in path.name} == {"bin", "halfword"}

    # Without `site`, Python does not load the hook that points at the checkout.
    path = os.pathsep.join([str(here / "site"), sysconfig.get_path("purelib")])
    for command in (
        ["level", CAVERN[0], "-o", "out"],
        ["verify", "out"],
        ["rom", "out", "-o", "a.gba"],
        ["runtime", "c", "--with", "cmake"],
        ["init", "game"],
        ["build", "game", "--report", "a.html"],
        ["terrain", "--seed", "1", "--size", "64x64", "--recipe", "alpine", "-o", "land"],
    ):
        subprocess.run(
            [sys.executable, "-S", "site/bin/halfword", *command], check=True, env=os.environ | {"PYTHONPATH": path}
        )
    assert (here / "c" / "halfword.h").is_file()
