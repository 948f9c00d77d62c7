import pytest
from hypothesis import settings

from halfword.tools import api
from support import CAVERN

# The same examples on every run; `--hypothesis-profile=long` searches for new ones.
settings.register_profile("quick", deadline=None, derandomize=True, max_examples=100, database=None)
settings.register_profile("long", deadline=None, derandomize=False, max_examples=5000, database=None)
settings.load_profile("quick")


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty folder, made the current one."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def cavern(here):
    """The example level, compiled."""
    api.level(*CAVERN, name="cavern").write(here / "out")
    return here / "out"
