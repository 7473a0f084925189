"""Runs the program of `ascsim run kernel.py`, and ends with ascsim's exit status."""

import os
import runpy
import signal
import sys
import traceback

from ascsim import CompileError, KernelFault, SetupError
from ascsim.errors import FAULT_STATUS, USAGE_STATUS
from ascsim.session import session

from .errors import CodegenError, UnsupportedError, line_of


def _run(program: str) -> tuple[int, bool]:
    """The exit status, and whether a kernel did not compile."""
    try:
        runpy.run_path(program, run_name="__main__")
    except SystemExit as leaving:
        if leaving.code is None or isinstance(leaving.code, int):
            return leaving.code or 0, False
        print(leaving.code, file=sys.stderr)
        return 1, False
    except KeyboardInterrupt:
        return 128 + signal.SIGINT, False
    except KernelFault:
        return FAULT_STATUS, False  # the simulator has printed it
    except CompileError as error:
        print(f"ascsim: error: {error}", file=sys.stderr)
        return error.status, True
    except Exception as error:
        is_compile_error = isinstance(error, CodegenError) or line_of(error) is not None
        if is_compile_error or isinstance(error, SetupError | UnsupportedError):
            print(f"ascsim: error: {error}", file=sys.stderr)
            return USAGE_STATUS, is_compile_error
        frames = error.__traceback__
        while frames is not None and frames.tb_frame.f_code.co_filename != program:
            frames = frames.tb_next
        traceback.print_exception(type(error), error, frames)
        return USAGE_STATUS if isinstance(error, SyntaxError) else 1, False
    return 0, False


def main() -> int:
    if len(sys.argv) < 2:
        print("usage: ascsim run KERNEL.py [OPTIONS] [-- ARGUMENTS]", file=sys.stderr)
        return USAGE_STATUS
    sys.argv = sys.argv[1:]
    sys.path.insert(0, os.path.dirname(os.path.abspath(sys.argv[0])))
    status, is_compile_error = _run(sys.argv[0])
    try:
        worker_status = session().finish(is_compile_error)
    except SetupError as error:
        if status != USAGE_STATUS:
            print(f"ascsim: error: {error}", file=sys.stderr)
        return USAGE_STATUS
    return FAULT_STATUS if session().has_errors else status or worker_status
