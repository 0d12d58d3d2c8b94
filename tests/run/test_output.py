import errno
import os
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from theorycheck.run.errors import UsageError
from theorycheck.run.output import check_writable, write


def test_a_full_disk_costs_neither_the_old_file_nor_leaves_a_draft(folder, monkeypatch):
    def refuse(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    (folder / "index.html").write_text("old")
    monkeypatch.setattr(os, "fsync", refuse)
    with pytest.raises(UsageError, match="No space left"):
        write(folder / "index.html", b"new")
    assert {path.name: path.read_text() for path in folder.iterdir()} == {"index.html": "old"}


def test_a_link_and_the_permissions_survive(folder):
    target, link = folder / "site.html", folder / "index.html"
    target.write_text("old")
    target.chmod(0o640)
    link.symlink_to(target)
    write(link, b"new")
    assert link.is_symlink()
    assert (target.read_text(), stat.S_IMODE(target.stat().st_mode)) == ("new", 0o640)


def test_a_new_file_gets_its_folders_and_the_usual_permissions(folder):
    path = folder / "a/b/index.html"
    check_writable(path)
    assert not list(folder.iterdir())
    write(path, b"new")
    (folder / "plain").touch()
    assert path.stat().st_mode == (folder / "plain").stat().st_mode


def test_a_pipe_is_written_to_and_not_replaced(folder):
    os.mkfifo(pipe := folder / "pipe")
    with ThreadPoolExecutor(1) as threads:
        received = threads.submit(pipe.read_bytes)
        write(pipe, b"new")
    assert received.result() == b"new"
    assert pipe.is_fifo()


def test_standard_output_is_added_to_even_if_it_is_a_file(capfd):
    os.write(1, b"log ")
    write(Path("/dev/stdout"), b"new")
    assert capfd.readouterr().out == "log new"


@pytest.mark.parametrize("name", [".", "file/inside.html", "claims.py", "loop", "x" * 300])
def test_a_bad_path_is_refused(folder, name):
    (folder / "file").touch()
    (folder / "loop").symlink_to("loop")
    with pytest.raises(UsageError):
        check_writable(folder / name)
