"""The C library through ctypes."""

import ctypes
from ctypes import byref, c_char_p, c_int, c_uint64, c_void_p

from capi.commands import Case, names
from harness import BUILD

LIBRARY = BUILD / "lib" / "libascsim_c.so"


def load():
    library = ctypes.CDLL(LIBRARY)
    for name in ("open", "recording_open", "recording_model"):
        getattr(library, f"ascsim_{name}").restype = type("Handle", (c_void_p,), {})
    library.ascsim_error.restype = library.ascsim_recording_origin.restype = c_char_p
    library.ascsim_read.argtypes = library.ascsim_write.argtypes = [c_void_p, c_int, c_uint64, c_void_p, c_uint64]
    library.ascsim_recording_output_byte.argtypes = [c_void_p, c_int, c_uint64]
    return library


def stretch(query, handle, index):
    space, address, size = c_int(), c_uint64(), c_uint64()
    assert query(handle, index, byref(space), byref(address), byref(size)) == 0
    return space.value, address.value, size.value


def written(c, model, count):
    """What the last command wrote, as (space, address, bytes)."""
    stretches = []
    for space, address, size in [stretch(c.ascsim_written, model, i) for i in range(count)]:
        data = ctypes.create_string_buffer(size)
        assert c.ascsim_read(model, space, address, data, size) == 0
        stretches.append((space, address, data.raw))
    return stretches


def execute(c, model, encoded):
    count = c.ascsim_execute(model, encoded)
    assert count >= 0, c.ascsim_error()
    return written(c, model, count)


def numbered(segments):
    return [(names()[f"SPACE_{space.upper()}"], address, data) for space, address, data in segments]


def records_in(path):
    """A recording, read without the library."""
    records = []
    for keyword, *words in map(str.split, path.read_text().splitlines()):
        if keyword == "command":
            records.append(Case(bytes.fromhex(words[0]), [], []))
        elif keyword in ("input", "output"):
            getattr(records[-1], keyword + "s").append((words[0], int(words[1], 16), bytes.fromhex(words[2])))
    return records


def replay(c, path):
    """Runs a recording through the library. Returns the origin and the output of each command."""
    opened = c.ascsim_recording_open(bytes(path))
    assert opened, c.ascsim_error()
    encoded = ctypes.create_string_buffer(names()["COMMAND_BYTES"])
    commands = []
    while c.ascsim_recording_next(opened, encoded) == 1:
        outputs = [stretch(c.ascsim_recording_output, opened, i) for i in range(c.ascsim_recording_load(opened))]
        expected = [
            (space, address, bytes(c.ascsim_recording_output_byte(opened, i, at) for at in range(size)))
            for i, (space, address, size) in enumerate(outputs)
        ]
        assert execute(c, c.ascsim_recording_model(opened), encoded) == expected
        commands.append((c.ascsim_recording_origin(opened).decode(), b"".join(data for _, _, data in expected)))
    c.ascsim_recording_close(opened)
    return commands
