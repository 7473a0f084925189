"""Fuzzes the reader of points files and measurements with Atheris, which takes libFuzzer's arguments."""

import contextlib
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["platforms", "correlation"]):
    from correlation.times import read_measurements

    from platforms.sweep.errors import UsageError
    from platforms.sweep.tables import read_table

FOLDER = tempfile.TemporaryDirectory()


def read(data):
    path = Path(FOLDER.name) / "table.csv"
    path.unlink(missing_ok=True)
    path.write_bytes(data)
    with contextlib.suppress(UsageError):
        table = read_table(path)
        for record in table.records:
            assert set(record.cells) <= set(table.columns)
            for column in record.cells:
                table.with_decimal_point(record, column)
        assert all(time > 0 for row in read_measurements(path) for time in row.measured.values())


atheris.Setup(sys.argv, read)
atheris.Fuzz()
