"""Where points run: in processes of this machine, or on a Dask cluster."""

import contextlib
import dataclasses
import time
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import Any

from . import point
from .errors import UsageError
from .inputs import file_changed_since, project_files
from .point import Files, Job, Outcome
from .progress import say
from .request import Request

CONNECT_SECONDS = 10

# Each job is named by the folder that gets its files. Closing the generator stops what is still running.
Finished = Generator[tuple[Path, Outcome], None, None]


def run_locally(request: Request, jobs: dict[Path, Job], inputs: Files) -> Finished:
    """Points that share the current folder run side by side only if the program writes no files there."""
    started, left = time.time_ns(), dict(jobs)
    is_safe = bool(inputs) or min(request.jobs, len(jobs)) == 1
    with contextlib.closing(run_in_pool(request, jobs, inputs)) as finished:
        for folder, outcome in finished:
            if not is_safe and (written := file_changed_since(started, request)):
                break
            is_safe = is_safe or outcome["status"] == "ok"
            del left[folder]
            yield folder, outcome
        else:
            return
    say(f"note: {written} was written meanwhile, so points run one at a time; --input gives each a folder of its own")
    yield from run_in_pool(dataclasses.replace(request, jobs=1), left, inputs)


def run_in_pool(request: Request, jobs: dict[Path, Job], inputs: Files) -> Finished:
    running: set[int] = set()
    pool = ThreadPoolExecutor(request.jobs)
    futures = {}
    try:
        for folder, job in jobs.items():
            futures[pool.submit(point.run_point, request.ascsim, job, folder, inputs or None, running)] = folder
        for future in as_completed(futures):
            yield futures[future], future.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        for future in futures:
            # A point may be just about to start its process, so one round of kills is not enough.
            while not future.done():
                for pid in running.copy():
                    point.kill_group(pid)
                with contextlib.suppress(TimeoutError):
                    future.exception(0.05)


def content_of(program: Path) -> Files:
    paths = project_files(program) if program.is_dir() else [program]
    return {str(path.relative_to(program.parent)): path.read_bytes() for path in paths}


def run_on_cluster(request: Request, jobs: dict[Path, Job], inputs: Files) -> Finished:
    try:
        import cloudpickle  # type: ignore[import-untyped]
        import distributed
    except ImportError:
        raise UsageError('--scheduler needs Dask: pip install "dask[distributed]"') from None
    dask: Any = distributed
    cloudpickle.register_pickle_by_value(point)
    run_on_worker = point.run_on_worker

    # Local functions travel by value, so neither scheduler nor workers have to import this package.
    def task(*arguments: Any) -> tuple[Outcome, Files]:
        return run_on_worker(*arguments)

    def holder(value: object) -> object:
        return lambda: value

    try:
        client = dask.Client(request.scheduler, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise UsageError(f"--scheduler {request.scheduler}: {error}; is `dask scheduler` running there?") from None
    with client:
        if not client.nthreads():
            say(f"waiting for a worker to join {request.scheduler}")
        # Tasks, not scattered data: the scheduler can make these again when the worker that holds them dies.
        shared = client.submit(holder(inputs), pure=False)
        paths = {job["program"] for job in jobs.values()}
        programs = {path: client.submit(holder(content_of(Path(path))), pure=False) for path in paths}
        futures = {
            client.submit(task, job, request.version, programs[job["program"]], shared, pure=False): folder
            for folder, job in jobs.items()
        }
        for future in dask.as_completed(futures):
            folder = futures.pop(future)
            try:
                outcome, files = future.result()
            except dask.KilledWorker:
                outcome, files = {"status": "crash", "message": "every worker that ran it died", "report": {}}, {}
            except Exception as error:
                reason = str(error) or "the connection was lost"
                raise UsageError(f"--scheduler {request.scheduler}: {reason}; the same command resumes") from None
            point.place_files(files, folder)
            yield folder, outcome
