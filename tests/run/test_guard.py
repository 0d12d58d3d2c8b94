from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import psutil
import pytest

from tests.run import misbehaviour as steps
from tests.run.support import wait_for
from theorycheck.run.guard import Guard
from theorycheck.run.messages import Done, Lost, Step
from theorycheck.run.settings import Settings


@pytest.fixture
def guard(folder):
    with closing(Guard(folder, folder, Settings(timeout=60, gigabytes=0.2))) as guard:
        yield guard


def value(guard, work, patience=1):
    (outcome,) = guard.run([Step(work, patience)])
    assert isinstance(outcome, Done), outcome
    return outcome.value


def is_gone(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.parametrize(
    ("work", "patience", "cause"),
    [
        (steps.sleep, 0.005, "did not finish in 0.3 seconds"),
        (steps.spin, 0.005, "did not finish in 0.3 seconds"),
        (steps.compute_in_c, 0.005, "did not finish in 0.3 seconds"),
        (steps.hoard, 1, "more than 0.2 GB"),
        (steps.hoard_in_a_child, 1, "more than 0.2 GB"),
        (steps.leave, 1, "exited with status 3"),
        (steps.die, 1, "signal 9"),
    ],
)
def test_a_lost_step_ends_its_list_and_the_worker_is_replaced(guard, work, patience, cause):
    first, lost = guard.run([Step(steps.own_id), Step(work, patience), Step(steps.own_id)])
    assert isinstance(lost, Lost)
    assert cause in lost.cause
    assert is_gone(first.value)
    assert value(guard, steps.own_id) != first.value


def test_a_step_that_reports_progress_may_outlast_the_limit(guard):
    value(guard, steps.own_id)
    assert value(guard, steps.plod, patience=1.5 / 60) == "finished"


def test_authors_code_does_not_reach_the_pipes(guard, capfd):
    assert value(guard, steps.chatter) == value(guard, steps.chatter) == ""
    assert capfd.readouterr().err.count("noise\nmore noise") == 2


def test_a_step_is_not_blamed_for_what_went_before(guard):
    bloated = value(guard, steps.keep)
    fresh = value(guard, steps.own_id)
    assert fresh != bloated
    psutil.Process(fresh).kill()
    wait_for(lambda: psutil.Process(fresh).num_threads() == 1 and is_gone(fresh))
    assert value(guard, steps.own_id) != fresh


def test_closing_ends_a_running_step_and_all_that_it_started(guard):
    worker, child = value(guard, steps.own_id), value(guard, steps.start_child)
    with ThreadPoolExecutor(1) as threads:
        threads.submit(guard.run, [Step(steps.sleep)])
        guard.close()
    assert is_gone(worker)
    assert wait_for(lambda: is_gone(child))
    with pytest.raises(RuntimeError):
        guard.run([Step(steps.own_id)])


def test_what_a_dead_worker_started_is_ended_too(guard):
    child = value(guard, steps.start_child)
    guard.run([Step(steps.wait_and_leave)])
    assert wait_for(lambda: is_gone(child))
