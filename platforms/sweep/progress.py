"""Messages and the progress bar, both on stderr."""

import sys
import time

BAR_WIDTH = 30
SECONDS_BETWEEN_LOG_LINES = 30


def say(message: str) -> None:
    print(f"ascsim: {message}", file=sys.stderr, flush=True)


class Progress:
    """A bar on a terminal; elsewhere a line now and then."""

    def __init__(self, what: str, total: int) -> None:
        self._what = what
        self._total = total
        self._done = 0
        self._failed = 0
        self._terminal = sys.stderr.isatty()
        self._started = self._logged = time.monotonic()

    def __enter__(self) -> "Progress":
        self._show()
        return self

    def __exit__(self, *_: object) -> None:
        if self._terminal:
            print("\r\033[K", end="", file=sys.stderr, flush=True)

    def advance(self, ok: bool) -> None:
        self._done += 1
        self._failed += not ok
        self._show()

    def _show(self) -> None:
        now = time.monotonic()
        text = f"{self._done}/{self._total} {self._what}" + (f", {self._failed} not ok" if self._failed else "")
        if self._done:
            minutes, seconds = divmod(round((now - self._started) * (self._total / self._done - 1)), 60)
            text += f", {minutes}:{seconds:02} left"
        if self._terminal:
            bar = "#" * (BAR_WIDTH * self._done // max(1, self._total))
            print(f"\r\033[K[{bar:<{BAR_WIDTH}}] {text}", end="", file=sys.stderr, flush=True)
        elif now - self._logged >= SECONDS_BETWEEN_LOG_LINES:
            self._logged = now
            say(text)
