"""Lanes on a Dask cluster. Each Dask worker runs steps under the same guard as a local lane."""

import io
import os
import shutil
import tempfile
import uuid
import zipfile
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from distributed import (
    Client,
    KilledWorker,
    Scheduler,
    SchedulerPlugin,
    Worker,
    WorkerPlugin,
    get_worker,
)
from distributed.comm.addressing import get_address_host_port

from theorycheck.run.claim_files import is_foreign
from theorycheck.run.errors import UsageError
from theorycheck.run.guard import Guard
from theorycheck.run.messages import Lost, Outcome, Step
from theorycheck.run.record import versions
from theorycheck.run.settings import Settings
from theorycheck.run.sources import Sources, relative

MAX_UPLOAD_BYTES = 200_000_000
_CONNECT_SECONDS = 10
_FIRST_WORKER_SECONDS = 120


class ClusterPool:
    """A lane for each thread that the cluster has when the run begins."""

    def __init__(self, address: str, sources: Sources, limits: Settings) -> None:
        self._name = f"theorycheck-{uuid.uuid4().hex}"
        site = _Site(*_pack(sources), limits)
        try:
            get_address_host_port(address)  # a client with a malformed address is slow to close
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise UsageError(
                f"Can't reach a Dask scheduler at {address}: {error}. "
                "Give the address that `dask scheduler` prints."
            ) from error
        try:
            self._client.wait_for_workers(1, timeout=_FIRST_WORKER_SECONDS)
            self._client.register_plugin(_Caretaker(self._name, self._client.id))
            self._client.register_plugin(site, name=self._name)
        except Exception as error:
            self._leave()
            raise UsageError(
                f"The cluster at {address} can't take the work: {error}. Start `dask worker "
                f"{address}` where the same versions are installed as here."
            ) from error
        threads: dict[str, int] = self._client.nthreads()
        self._homes = [worker for worker, count in threads.items() for _ in range(count)]
        self.lanes = len(self._homes)
        self._threads = ThreadPoolExecutor(self.lanes)

    def submit(self, lane: int, steps: Sequence[Step]) -> Future[list[Outcome]]:
        return self._threads.submit(self._run, lane, _Work(self._name, steps))

    def close(self) -> None:
        self._leave()
        self._threads.shutdown(wait=False, cancel_futures=True)

    def _leave(self) -> None:
        with suppress(Exception):  # the scheduler may be gone, or may never have taken the site
            self._client.unregister_worker_plugin(self._name)
        self._client.close()

    def _run(self, lane: int, work: "_Work") -> list[Outcome]:
        # If the lane's worker is gone, Dask runs the steps on another.
        future = self._client.submit(
            work,
            key=f"theorycheck-{uuid.uuid4().hex}",
            workers=[self._homes[lane]],
            allow_other_workers=True,
        )
        try:
            outcomes: list[Outcome] = future.result()
        except KilledWorker:
            cause = "Several Dask workers died while they ran this code."
            return [Lost(cause, "Read their logs; they may be short of memory.")]
        except Exception as error:
            raise UsageError(f"The cluster failed; read the scheduler's log. {error}") from error
        return outcomes


class _Caretaker(SchedulerPlugin):
    """Clears the site of a run that was killed, whose processes would stay on every worker."""

    def __init__(self, site: str, client: str) -> None:
        self.name, self._client = site, client

    def remove_client(self, scheduler: Scheduler, client: str) -> None:
        if client == self._client:
            scheduler.remove_plugin(self.name)
            if self.name in scheduler.worker_plugins:
                scheduler.loop.add_callback(scheduler.unregister_worker_plugin, None, self.name)


class _Site(WorkerPlugin):
    """The uploaded claim folders and their guards, on each Dask worker, late ones included."""

    def __init__(self, archive: bytes, base: str, limits: Settings) -> None:
        self._archive, self._base, self._limits = archive, base, limits
        self._versions = versions()
        self._guards: list[Guard] = []
        self._idle: list[Guard] = []

    def setup(self, worker: Worker) -> None:
        self._folder = Path(tempfile.mkdtemp(dir=worker.local_directory)).resolve()
        # The results name the versions of the machine that asked for them.
        for name, found in versions().items():
            if found != self._versions[name]:
                raise RuntimeError(f"a worker has {name} {found}, not {self._versions[name]}")
        with zipfile.ZipFile(io.BytesIO(self._archive)) as archive:
            archive.extractall(self._folder)
        base = self._folder / self._base
        base.mkdir(parents=True, exist_ok=True)
        self._guards = [Guard(base, base, self._limits) for _ in range(worker.state.nthreads)]
        self._idle = list(self._guards)

    def teardown(self, worker: Worker) -> None:
        for guard in self._guards:
            guard.close()
        shutil.rmtree(self._folder, ignore_errors=True)

    def run(self, steps: Sequence[Step]) -> list[Outcome]:
        guard = self._idle.pop()
        try:
            return guard.run(steps)
        finally:
            self._idle.append(guard)


class _Work:
    """Steps as a call without arguments, so that Dask does not search them for its own objects."""

    def __init__(self, site: str, steps: Sequence[Step]) -> None:
        self._site, self._steps = site, steps

    def __call__(self) -> list[Outcome]:
        site = get_worker().plugins[self._site]
        assert isinstance(site, _Site)
        return site.run(self._steps)


def _pack(sources: Sources) -> tuple[bytes, str]:
    """The claim folders as a zip file, and where the run's base lies in it."""
    roots = {sources.path(source.root) for source in sources.files}
    top = Path(os.path.commonpath([sources.base, *roots]))
    buffer, size = io.BytesIO(), 0
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for file in sorted({file for root in roots for file in _files(root)}):
            size += file.stat().st_size
            if size > MAX_UPLOAD_BYTES:
                raise UsageError(
                    f"The claim folder holds more than {MAX_UPLOAD_BYTES // 10**6} MB, too much to "
                    "upload. Put the claims and their data in a folder of their own."
                )
            archive.write(file, relative(file, top))
    return buffer.getvalue(), relative(sources.base, top)


def _files(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Links are followed, as in the search for claims. An unreadable file fails when it is used."""
    if folder.resolve() in above:
        return
    for path in folder.glob("*"):
        if is_foreign(path) or not os.access(path, os.R_OK):
            continue
        if path.is_dir():
            yield from _files(path, (*above, folder.resolve()))
        elif path.is_file():
            yield path
