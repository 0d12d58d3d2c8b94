"""Lanes on a Dask cluster. Each Dask worker runs steps under the same guard as a local lane."""

import io
import os
import shutil
import tempfile
import uuid
import zipfile
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from distributed import Client, KilledWorker, Worker, WorkerPlugin, get_worker
from distributed.comm.addressing import get_address_host_port

from theorycheck.run.errors import UsageError
from theorycheck.run.guard import Guard
from theorycheck.run.messages import Lost, Outcome, Step
from theorycheck.run.settings import Settings
from theorycheck.run.sources import Sources, is_foreign, relative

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
            self._client.register_plugin(site, name=self._name)
        except Exception as error:
            self._client.close()
            raise UsageError(
                f"The cluster at {address} can't take the work: {error}. Start `dask worker "
                f"{address}` where the same release of theorycheck is installed."
            ) from error
        threads: dict[str, int] = self._client.nthreads()
        self._homes = [worker for worker, count in threads.items() for _ in range(count)]
        self.lanes = len(self._homes)
        self._threads = ThreadPoolExecutor(self.lanes)

    def submit(self, lane: int, steps: Sequence[Step]) -> Future[list[Outcome]]:
        return self._threads.submit(self._run, lane, _Work(self._name, steps))

    def close(self) -> None:
        try:
            self._client.unregister_worker_plugin(self._name)
        finally:
            self._client.close()
            self._threads.shutdown(wait=False, cancel_futures=True)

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
            raise UsageError(f"The cluster failed: {error}. Read the scheduler's log.") from error
        return outcomes


class _Site(WorkerPlugin):
    """The uploaded claim folders and their guards, on each Dask worker, late ones included."""

    def __init__(self, archive: bytes, base: str, limits: Settings) -> None:
        self._archive, self._base, self._limits = archive, base, limits
        self._guards: list[Guard] = []
        self._idle: list[Guard] = []

    def setup(self, worker: Worker) -> None:
        self._folder = Path(tempfile.mkdtemp(dir=worker.local_directory)).resolve()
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


def _files(root: Path) -> Iterator[Path]:
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if not is_foreign(Path(folder, name))]
        paths = (Path(folder, name) for name in names)
        yield from (path for path in paths if path.is_file() and not is_foreign(path))
