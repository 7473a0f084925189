"""Random programs of streams, events and host calls, against an oracle that searches their graph of order."""

import random
from dataclasses import dataclass, field

import pytest

PROGRAMS = 160
SLOTS = 6  # pages of GM, and as many of pinned memory
STREAMS = "nullptr", "one", "two"
PRELUDE = """#include <cstring>
#include "host.h"
#include "kernel_operator.h"
using namespace AscendC;
constexpr size_t kPage = 4096, kAll = 6 * kPage;
__global__ __vector__ void Move(__gm__ uint8_t* to, __gm__ uint8_t* from, int delay) {
    GlobalTensor<uint8_t> in, out;
    in.SetGlobalBuffer(from);
    out.SetGlobalBuffer(to);
    const LocalTensor<uint8_t> tile(TPosition::VECCALC, 0, kPage);
    const size_t part = kPage / GetBlockNum(), at = part * GetBlockIdx();
    DataCopy(tile, in[at], part);
    for (const int64_t start = GetSystemCycle(); GetSystemCycle() - start < delay;) {}
    PipeBarrier<PIPE_ALL>();
    DataCopy(out[at], tile, part);
}
uint8_t *gm, *pinned, pageable[kPage];
volatile uint8_t seen;
aclrtStream one, two;
aclrtEvent events[2];
void Begin() {
    aclrtMalloc((void**)&gm, kAll, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMallocHost((void**)&pinned, kAll);
    for (int slot = 0; slot < 6; ++slot) {
        aclrtMemset(gm + slot * kPage, kPage, 200 + slot, kPage);
        std::memset(pinned + slot * kPage, 210 + slot, kPage);
    }
    for (aclrtEvent& event : events) aclrtCreateEventExWithFlag(&event, ACL_EVENT_SYNC);
}
void End() {
    aclrtSynchronizeDevice();
    for (int slot = 0; slot < 6; ++slot) {
        aclrtMemcpy(pageable, 1, gm + slot * kPage + 5, 1, ACL_MEMCPY_DEVICE_TO_HOST);
        std::printf("%d %d ", pageable[0], pinned[slot * kPage + 5]);
    }
    std::puts("");
}
"""


@dataclass
class Step:
    text: str
    after: list = field(default_factory=list)
    reads: tuple | None = None
    writes: tuple | None = None
    value: int | None = None  # what it writes, unless it copies
    plain: bool = False  # the host's own load or store
    line: int = 0


def address(place):
    return f"{place[0]} + {place[1]} * kPage"


def random_program(seed):
    """Each step names those that it directly follows."""
    rng = random.Random(seed)
    steps, last, recorded = [], {}, {}
    host = Step("")
    waits = rng.choice([0.3, 0.5, 0.7])

    def on_host(step, *awaited):
        nonlocal host
        step.after = [host, *(task for task in awaited if task)]
        steps.append(host := step)

    def on_stream(stream, step, *awaited):
        step.after = [host, *(task for task in (last.get(stream), *awaited) if task)]
        last[stream] = step
        steps.append(step)

    def synchronise(stream):
        event = rng.randrange(2)
        kind = rng.choice(["record", "record", "wait", "wait", "stream", "event", "query"])
        if kind == "record":
            recorded[event] = Step(f"aclrtRecordEvent(events[{event}], {stream});")
            on_stream(stream, recorded[event])
        elif kind == "wait":
            on_stream(stream, Step(f"aclrtStreamWaitEvent({stream}, events[{event}]);"), recorded.get(event))
        elif kind == "event":
            on_host(Step(f"aclrtSynchronizeEvent(events[{event}]);"), recorded.get(event))
        else:
            loop = f"for (auto s = ACL_STREAM_STATUS_NOT_READY; s; aclrtStreamQuery({stream}, &s));"
            on_host(Step(loop if kind == "query" else f"aclrtSynchronizeStream({stream});"), last.get(stream))

    for value in range(1, 19):
        stream = rng.choice(STREAMS)
        if rng.random() < waits:
            synchronise(stream)
            continue
        first, second = (("gm", slot) for slot in rng.sample(range(SLOTS), 2))
        mirror = "pinned", rng.randrange(SLOTS)
        to, source = rng.choice([(first, second), (first, mirror), (mirror, first)])
        copy = f"{address(to)}, kPage, {address(source)}, kPage, ACL_MEMCPY_DEFAULT"
        fill = f"{address(first)}, kPage, {value}, kPage"
        kind = rng.choice(["launch"] * 3 + ["copy"] * 3 + ["fill", "blocking copy", "blocking fill", "load", "store"])
        if kind == "launch":
            call = f"Move<<<{rng.choice([1, 4, 64])}, 0, {stream}>>>"
            arguments = f"({address(first)}, {address(second)}, {rng.choice([0, 30])});"
            on_stream(stream, Step(call + arguments, reads=second, writes=first))
        elif kind == "copy":
            on_stream(stream, Step(f"aclrtMemcpyAsync({copy}, {stream});", reads=source, writes=to))
        elif kind == "fill":
            on_stream(stream, Step(f"aclrtMemsetAsync({fill}, {stream});", writes=first, value=value))
        elif kind == "blocking copy":
            on_host(Step(f"aclrtMemcpy({copy});", reads=source, writes=to))
        elif kind == "blocking fill":
            on_host(Step(f"aclrtMemset({fill});", writes=first, value=value))
        elif kind == "load":
            on_host(Step(f"seen = *({address(mirror)});", reads=mirror, plain=True))
        else:
            on_host(Step(f"std::memset({address(mirror)}, {value}, kPage);", writes=mirror, value=value, plain=True))
    return steps


def follows(later, earlier):
    pending, seen = [later], set()
    while pending:
        step = pending.pop()
        pending += [other for other in step.after if id(other) not in seen]
        seen |= {id(other) for other in step.after}
    return id(earlier) in seen


def races(steps):
    """As they are reported: the later line and the earlier; against a plain access, the copy's line alone."""
    return {
        (earlier.line, None) if later.plain else (later.line, earlier.line)
        for index, later in enumerate(steps)
        for earlier in steps[:index]
        if (earlier.writes and earlier.writes in (later.reads, later.writes))
        or (later.writes and later.writes == earlier.reads)
        if not follows(later, earlier)
    }


def final_bytes(steps):
    memory = {(name, slot): base + slot for slot in range(SLOTS) for name, base in (("gm", 200), ("pinned", 210))}
    for step in steps:
        if step.writes:
            memory[step.writes] = step.value or memory[step.reads]
    return list(memory.values())


@pytest.fixture(scope="module")
def programs():
    """The steps of each program, and a source that runs those whose numbers it is given."""
    all_steps, lines = [random_program(seed) for seed in range(PROGRAMS)], PRELUDE.splitlines()
    lines += ["__attribute__((optnone)) void Run(int number) {", "switch (number) {"]
    for number, steps in enumerate(all_steps):
        lines.append(f"case {number}:")
        for step in steps:
            lines.append(step.text)
            step.line = len(lines)
        lines.append("break;")
    lines += [
        "}}",
        "int main(int count, char** words) { test::Session session; aclrtCreateStream(&one); aclrtCreateStream(&two);",
        "for (int i = 1; i < count; ++i) { Begin(); Run(std::atoi(words[i])); End(); } }",
    ]
    return all_steps, "\n".join(lines) + "\n"


def test_races_are_those_of_the_oracle(sim, programs):
    all_steps, text = programs
    source = sim.write("random.asc", text)
    sound = [number for number, steps in enumerate(all_steps) if not races(steps)]
    assert PROGRAMS / 5 < len(sound) < PROGRAMS * 4 / 5

    result = sim.run(source, "--brief", "--", *sound)
    assert (result.status, result.faults) == (0, [])
    assert [list(map(int, row.split())) for row in result.stdout.splitlines()] == [
        final_bytes(all_steps[number]) for number in sound
    ]

    result = sim.run(source, "--brief", "--keep-going", "--", *range(PROGRAMS))
    assert {(fault["rule"], fault["severity"]) for fault in result.faults} == {("race", "error")}
    blamed = [fault for fault in result.faults if fault["core"] == "host"]
    reported = {(fault["line"], fault["related"][0]["line"] if fault["related"] else None) for fault in blamed}
    assert reported <= set().union(*map(races, all_steps))
    assert [number for number, steps in enumerate(all_steps) if not reported & races(steps)] == sound
