"""The process that holds the simulated chip."""

import ctypes
import json
import mmap
import os
import socket
import subprocess
import sys
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .installation import root
from .memory import Allocation

_PROTOCOL = 2


def _memory_file() -> int:
    """conda's Python has no os.memfd_create, since it is built against an older C library."""
    close_on_exec = 1
    file: int = ctypes.CDLL(None, use_errno=True).memfd_create(b"ascsim", close_on_exec)
    if file < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return file


class Worker:
    def __init__(self, options: str) -> None:
        self._file = _memory_file()
        self._memory: mmap.mmap | None = None
        self._socket, theirs = socket.socketpair()
        self._replies = self._socket.makefile("rb")
        with theirs:
            self._process = subprocess.Popen(
                [root() / "bin" / "ascsim-worker", str(theirs.fileno()), str(self._file)],
                pass_fds=(theirs.fileno(), self._file),
                stdin=subprocess.DEVNULL,
                process_group=0,  # Ctrl-C reaches it through close(), once, and only during a launch
                # Huge pages for its heap, as `ascsim run` asks for them.
                env={"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1", **os.environ, "ASCSIM_OPTIONS": options},
            )

    def _shared(self, size: int) -> mmap.mmap:
        if self._memory is None or len(self._memory) < size:
            os.ftruncate(self._file, size)
            self._memory = mmap.mmap(self._file, size, flags=mmap.MAP_SHARED | mmap.MAP_POPULATE)
        return self._memory

    def exchange(self, request: dict[str, Any], allocations: list[Allocation]) -> dict[str, Any] | None:
        """The reply, or None if the worker has ended."""
        places: list[dict[str, Any]] = []
        end = 0
        for allocation in allocations:
            places.append({"offset": end, "bytes": max(allocation.bytes, 1), "is_fresh": allocation.is_fresh})
            end += -(-places[-1]["bytes"] // mmap.PAGESIZE) * mmap.PAGESIZE
        memory = self._shared(max(end, 1))
        views: list[list[tuple[NDArray[Any], NDArray[Any]]]] = [[] for _ in allocations]
        for allocation, place, own in zip(allocations, places, views, strict=True):
            for part in allocation.parts:
                array = part.array
                view = np.ndarray(array.shape, array.dtype.newbyteorder("="), memory, place["offset"] + part.offset)
                np.copyto(view, array)
                own.append((array, view))

        request = request | {"format": _PROTOCOL, "arrays": places}
        sys.stdout.flush()  # what the kernel prints comes after it
        try:
            self._socket.sendall(json.dumps(request).encode() + b"\n")
            reply = self._replies.readline()
        except ConnectionError:
            return None
        if not reply:
            return None
        answer: dict[str, Any] = json.loads(reply)
        for number in answer.get("written", ()):
            for array, view in views[number]:
                if array.flags.writeable:
                    np.copyto(array, view)
        return answer

    def close(self, interrupt: bool = False) -> int:
        """Lets the worker write its outputs, and returns its exit status."""
        if interrupt:
            self._process.terminate()
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_WR)
        status = self._process.wait()
        self._replies.close()
        self._socket.close()
        os.close(self._file)
        return status
