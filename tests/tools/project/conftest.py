from pathlib import Path

import pytest


@pytest.fixture
def project(here):
    """Two small levels, linked as assembly."""
    Path("maps").mkdir()
    Path("maps/a.lns").write_text("0 10 20 10 0 64\n")
    Path("maps/b.lns").write_text("0 20 20 20 0 64\n")
    Path("halfword.toml").write_text('link = "asm"\n[levels.all]\neach = "maps/*.lns"\n')
    return here
