"""The process that holds the simulated chip."""

import json
import mmap
import os
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .installation import root

_PROTOCOL = 1


class Worker:
    def __init__(self, options: str) -> None:
        self._file = os.memfd_create("asctile")
        self._memory: mmap.mmap | None = None
        self._socket, theirs = socket.socketpair()
        self._replies = self._socket.makefile("rb")
        with theirs:
            self._process = subprocess.Popen(
                [root() / "bin" / "ascsim-worker", str(theirs.fileno()), str(self._file)],
                pass_fds=(theirs.fileno(), self._file),
                stdin=subprocess.DEVNULL,
                process_group=0,  # Ctrl-C reaches it through close(), once, and only during a launch
                env=os.environ | {"ASCSIM_OPTIONS": options},
            )

    def _shared(self, size: int) -> mmap.mmap:
        if self._memory is None or len(self._memory) < size:
            os.ftruncate(self._file, size)
            self._memory = mmap.mmap(self._file, size, flags=mmap.MAP_SHARED | mmap.MAP_POPULATE)
        return self._memory

    def launch(
        self, library: Path, blocks: int, words: list[Any], arrays: list[NDArray[Any]], written: set[int]
    ) -> dict[str, Any] | None:
        """The launch's report, or None if the worker has ended. Arrays are passed in row-major order."""
        places, end = [], 0
        for array in arrays:
            places.append({"offset": end, "bytes": max(array.nbytes, 1)})
            end += -(-places[-1]["bytes"] // mmap.PAGESIZE) * mmap.PAGESIZE
        memory = self._shared(max(end, 1))
        views: list[NDArray[Any]] = [
            np.ndarray(array.shape, array.dtype.newbyteorder("="), memory, place["offset"])
            for array, place in zip(arrays, places, strict=True)
        ]
        for view, array in zip(views, arrays, strict=True):
            np.copyto(view, array)

        request = {"format": _PROTOCOL, "library": str(library), "blocks": blocks, "arrays": places, "arguments": words}
        sys.stdout.flush()  # what the kernel prints comes after it
        try:
            self._socket.sendall(json.dumps(request).encode() + b"\n")
            reply = self._replies.readline()
        except ConnectionError:
            return None
        if not reply:
            return None
        for number in written:
            np.copyto(arrays[number], views[number])
        report: dict[str, Any] = json.loads(reply)
        return report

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
