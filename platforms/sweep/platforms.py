"""What `ascsim platforms` knows: keys, resolved platforms and which values are possible."""

import difflib
import json
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from .errors import UsageError

DEFAULT_PLATFORM = "atlas-a2"
UNITS = {"": 1, "b": 1, "kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30}
SETTINGS_PER_CALL = 2000


@dataclass(frozen=True)
class Key:
    name: str
    type: str  # whole, real, switch or choice
    unit: str
    value: str
    timing: bool  # a rate or a latency, which no compiled program depends on
    present: bool


@dataclass(frozen=True)
class Platform:
    name: str
    toml: str  # every value, so it needs no other file
    keys: dict[str, Key]


def number_text(value: float) -> str:
    return str(int(value)) if value == int(value) else repr(value)


def canonical_value(key: Key, text: str) -> str:
    """One spelling per value, so that 192KiB and 196608 are the same point."""
    if key.type == "switch":
        return text.lower()
    match = re.fullmatch(r"([-+]?[\d.]+(?:e[-+]?\d+)?) *([kmg]ib|b)?", text.lower())
    if key.type == "choice" or match is None:
        return text
    return number_text(float(match[1]) * UNITS[match[2] or ""])


class Platforms:
    def __init__(self, ascsim: Path, base: str | None) -> None:
        self._ascsim = ascsim
        self._loaded: dict[str, Platform] = {}
        self.base = base or DEFAULT_PLATFORM
        self._spellings = {name.lower(): key for name, key in self.load(self.base).keys.items()}

    def _ask(self, platform: str, *options: str) -> str:
        done = subprocess.run(
            [self._ascsim, "platforms", *options, "--", platform], capture_output=True, text=True, errors="replace"
        )
        if done.returncode != 0:
            raise UsageError(done.stderr.strip().removeprefix("ascsim: error: "))
        return done.stdout

    def load(self, platform: str) -> Platform:
        if platform not in self._loaded:
            table = json.loads(self._ask(platform, "--keys"))
            keys = [Key(k["key"], k["type"], k["unit"], k["text"], k["timing"], k["present"]) for k in table["keys"]]
            self._loaded[platform] = Platform(table["name"], self._ask(platform, "--toml"), {k.name: k for k in keys})
        return self._loaded[platform]

    def key(self, name: str, place: str = "--set") -> Key:
        """Finds a key in any letter case."""
        if name.lower() not in self._spellings:
            nearest = difflib.get_close_matches(name.lower(), [*self._spellings, "platform"], 1, 0)[0]
            macro = f", or -D{name} for a macro of the kernel" if name.isidentifier() else ""
            raise UsageError(f'{place}: unknown key "{name}"; did you mean "{nearest}"{macro}?')
        return self._spellings[name.lower()]

    def objection(self, settings: list[str]) -> str | None:
        """Why the base platform cannot have these settings."""
        try:
            self._ask(self.base, "--json", *(f"--set={setting}" for setting in settings))
        except UsageError as error:
            return str(error)
        return None

    def check_values(self, places: dict[str, str]) -> None:
        """Refuses a KEY=VALUE of the wrong type or range. An impossible combination is left to become a row."""
        settings = list(places)
        for first in range(0, len(settings), SETTINGS_PER_CALL):
            message = self.objection(settings[first : first + SETTINGS_PER_CALL]) or ""
            if bad := re.match(r"--set: ((\S+) = (.*) is not valid; .*)", message, re.DOTALL):
                raise UsageError(f"{places.get(f'{bad[2]}={bad[3]}', '--vary')}: {bad[1]}")
