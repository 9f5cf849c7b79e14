"""What `backup` and `restore` refuse. `test_running_server.py` takes a backup and restores it."""

import signal

import psycopg
import pytest
from click.testing import CliRunner

from lineage_site.cli import main


@pytest.fixture
def run(monkeypatch):
    monkeypatch.delenv("DATABASE_URL", raising=False)
    handler = signal.getsignal(signal.SIGTERM)

    def run(*arguments, **environment):
        result = CliRunner().invoke(main, list(map(str, arguments)), env=environment, catch_exceptions=False)
        assert result.exit_code == 1
        return result.output

    yield run
    signal.signal(signal.SIGTERM, handler)


def test_a_backup_is_never_written_over_or_made_of_nothing(run, tmp_path, new_database):
    (old := tmp_path / "old.dump").write_text("precious")
    assert "never written over" in run("backup", "--data-dir", tmp_path, old)
    assert "There is no database" in run("backup", "--data-dir", tmp_path, tmp_path / "new.dump")
    assert "has no event log" in run("backup", tmp_path / "new.dump", DATABASE_URL=new_database())
    assert [path.read_text() for path in tmp_path.iterdir()] == ["precious"]


def test_a_restore_leaves_a_database_that_is_there(run, tmp_path):
    (file := tmp_path / "backup.dump").write_bytes(b"PGDMP")
    (cluster := tmp_path / "data" / "postgres").mkdir(parents=True)
    assert "has a database" in run("restore", "--data-dir", cluster.parent, file)
    assert cluster.exists()


def test_a_restore_needs_a_whole_backup_and_an_empty_database(run, tmp_path, new_database):
    url = new_database()
    (file := tmp_path / "backup.dump").write_text("SELECT 1;")
    assert "is not from `headwater backup`" in run("restore", file, DATABASE_URL=url)
    file.write_bytes(b"PGDMP\x01")
    assert "pg_restore failed" in run("restore", file, DATABASE_URL=url)
    with psycopg.connect(url) as database:
        database.execute("CREATE TABLE precious ()")
    assert "is not empty" in run("restore", file, DATABASE_URL=url)


@pytest.mark.parametrize("password", ["hunter2hunter2", "hunter2%zz"])
def test_an_error_does_not_show_the_password(run, tmp_path, password):
    url = f"postgres://app:{password}@/app?host={tmp_path}"
    output = run("backup", tmp_path / "new.dump", DATABASE_URL=url)
    assert "The database failed" in output and "hunter2" not in output
