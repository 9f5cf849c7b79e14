"""What a new run does about the processes of one that was killed along with its janitor."""

import shutil
import signal
import subprocess

import pytest

from lineage_site.launcher import janitor, leftovers


@pytest.fixture
def orphan():
    with subprocess.Popen(["sleep", "600"], start_new_session=True) as process:
        yield process
        process.kill()


def record(folder, pid, birth):
    (sockets := folder / "sockets").mkdir(parents=True)
    left = {"stages": [[(pid, signal.SIGTERM)]], "births": [(pid, birth)], "paths": [str(sockets)]}
    leftovers.record(folder, left)
    return sockets


def test_an_orphan_is_stopped_and_its_sockets_are_removed(tmp_path, orphan):
    sockets = record(tmp_path, orphan.pid, janitor.birth(orphan.pid))
    leftovers.clear(tmp_path)
    assert (orphan.poll(), sockets.exists(), [*tmp_path.iterdir()]) == (-signal.SIGTERM, False, [])


def test_a_process_that_was_given_the_same_id_is_left_alone(tmp_path, orphan):
    record(tmp_path, orphan.pid, "born at another time")
    leftovers.clear(tmp_path)
    assert orphan.poll() is None


def test_a_copy_of_a_running_servers_folder_leaves_that_server_alone(tmp_path, orphan):
    sockets = record(tmp_path / "original", orphan.pid, janitor.birth(orphan.pid))
    leftovers.clear(shutil.copytree(tmp_path / "original", tmp_path / "copy"))
    assert (orphan.poll(), sockets.exists()) == (None, True)


def test_a_record_that_a_power_cut_left_empty_is_dropped(tmp_path):
    (tmp_path / leftovers.FILE).touch()
    leftovers.clear(tmp_path)
    assert not [*tmp_path.iterdir()]
