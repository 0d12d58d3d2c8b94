"""Run with `pytest -m cluster`. The cluster is this test's own, on loopback."""

import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from tests.run.support import (
    FALSE,
    GAUSSIAN,
    TRUE,
    finish,
    misbehaving,
    saved,
    start,
    verdicts,
    wait_for,
    without_seconds,
    write,
)

pytestmark = pytest.mark.cluster


@pytest.fixture
def cluster(tmp_path_factory):
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        scheduler_port=0,
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        local_directory=str(tmp_path_factory.mktemp("dask")),
    ) as cluster:
        yield cluster


def test_a_scheduler_that_does_not_answer_is_a_wrong_call():
    write("claims/a.py", TRUE)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for port in (deaf.getsockname()[1], "no-port"):
            status, output = finish(start("check", "--scheduler", f"tcp://127.0.0.1:{port}"))
            assert (status, "Can't reach" in output, "Traceback" in output) == (2, True, False)


def test_a_cluster_that_loses_a_worker_gives_the_local_results(cluster, guarded, folder):
    # The first draw tells which Dask worker runs it, and waits to be killed.
    trap = f"""
    if Path({str(folder / "armed")!r}).exists():
        Path({str(folder / "armed")!r}).unlink(missing_ok=True)
        Path({str(folder)!r}, f"victim-{{os.getppid()}}").write_text(__file__)
        time.sleep(600)
    return rng""".lstrip()
    write("claims/a.py", GAUSSIAN.replace("return rng", trap))
    write("claims/data/title.txt", "From a file", header="")
    write(
        "claims/b.py", FALSE, TRUE.replace('"Squares"', 'Path("claims/data/title.txt").read_text()')
    )
    write("elsewhere/c.py", misbehaving("dies", "os._exit(1)"))
    Path("claims/linked").symlink_to(folder / "elsewhere")
    guarded("check", "--jobs", "1", "--json", "local.json")

    Path("armed").touch()
    run = start("check", "--scheduler", cluster.scheduler_address, "--json", "results.json")
    own = {child.pid for child in psutil.Process().children(recursive=True)}
    with ThreadPoolExecutor(1) as threads:
        ending = threads.submit(finish, run)
        while not ending.done():
            wait_for(lambda: ending.done() or any(folder.glob("victim-*")))
            for note in folder.glob("victim-*"):
                assert str(folder) not in wait_for(note.read_text)  # it ran from the upload
                pid = int(note.name.partition("-")[2])
                assert pid in own
                psutil.Process(pid).kill()
                note.rename(f"killed-{pid}")
    status, output = ending.result()

    assert any(folder.glob("killed-*")), output
    assert (status, verdicts()["root"], verdicts()["dies"]) == (1, "supported", "error")
    assert without_seconds("results.json") == without_seconds("local.json")
    assert not guarded_processes()


def guarded_processes():
    """Those that this test's Dask workers have started."""
    found = []
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            command = child.cmdline()
            found += [child] * ("theorycheck.run.worker" in command and "dask" in command[-1])
    return found


def start_stuck_run(cluster, folder):
    stuck = f"Path({str(folder / 'started')!r}).touch(); time.sleep(600)"
    write("claims/a.py", "broken = Claim('No statement')\n", misbehaving("stuck", stuck))
    run = start("check", "--scheduler", cluster.scheduler_address, "--json", "results.json")
    wait_for(Path("started").exists, run)
    return run


def test_a_run_that_is_killed_leaves_nothing_on_the_cluster(cluster, folder):
    run = start_stuck_run(cluster, folder)
    assert guarded_processes()
    run.kill()
    finish(run)
    wait_for(lambda: not guarded_processes())
    assert not cluster.scheduler.worker_plugins.keys() - {"shuffle"}


def test_the_loss_of_the_cluster_keeps_the_finished_results(cluster, folder):
    run = start_stuck_run(cluster, folder)
    cluster.close()
    status, output = finish(run)
    assert (status, verdicts(), saved()["partial"]) == (1, {"broken": "error"}, True)
    assert "The cluster failed" in output


def test_a_cluster_with_other_versions_is_refused(cluster, guarded, monkeypatch):
    write("claims/a.py", TRUE)
    monkeypatch.setattr("theorycheck.run.record.version", lambda _: "0.0")
    status, output = guarded("check", "--scheduler", cluster.scheduler_address)
    assert (status, "not 0.0" in output) == (2, True)
