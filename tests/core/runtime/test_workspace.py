import stat

import pytest

from core.errors import InputError
from core.runtime import workspace


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize("holding", [None, [], ["store"]])
def test_a_workspace_is_closed_to_others(holding, home):
    if holding is not None:
        for name in ["", *holding]:
            (home / name).mkdir(0o755)
    workspace.folder("store/parts")
    assert {mode(path) for path in [home, *home.rglob("*")]} == {0o700}


def test_a_folder_with_other_files_keeps_its_permissions_but_hides_ours(home):
    home.mkdir()
    home.chmod(0o755)
    (home / "minutes.txt").touch()
    assert mode(workspace.folder("store")) == 0o700
    assert mode(workspace.home()) == 0o755


def test_somebodys_own_uploads_folder_is_never_taken_over(home):
    for name in ("uploads", "letters"):
        (home / name).mkdir(parents=True)
    with pytest.raises(InputError, match="“uploads”"):
        workspace.folder("uploads")


def test_a_workspace_that_cannot_be_made_is_named(home):
    home.touch()
    with pytest.raises(InputError, match="WATTLOOM_HOME"):
        workspace.home()
