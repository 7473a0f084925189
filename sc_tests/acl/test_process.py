"""However the host program ends, its report is whole and its status tells why."""

import signal

import pytest

PROGRAM = """#include <unistd.h>
#include <csignal>
#include <string>
#include <thread>
#include "host.h"
#include "kernel_operator.h"
__global__ __vector__ void Call(void (*function)(int)) {
    if (function != nullptr) function(0);
}
int main(int, char** words) {
    const std::string how = words[1];
    const test::Session session;
    Call<<<1>>>(how == "kernel exit" ? std::exit : how == "kernel quick_exit" ? std::quick_exit : nullptr);
    if (how == "quick_exit") std::quick_exit(7);
    if (how == "thread exit") std::thread([] { std::exit(7); }).join();
    if (how == "crash") *static_cast<volatile int*>(nullptr) = 0;
    if (how == "bad copy") aclrtMemcpy(test::Buffer<int>(1).Data(), 4, (void*)8, 4, ACL_MEMCPY_DEFAULT);
    aclrtSynchronizeDevice();
    if (how == "term") for (std::raise(SIGTERM);;) pause();
}
"""


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    path = tmp_path_factory.mktemp("process") / "ends.asc"
    path.write_text(PROGRAM)
    return path


@pytest.mark.parametrize(
    ("how", "status", "launches"),
    [
        ("quick_exit", 7, 1),
        ("thread exit", 7, 1),
        ("crash", -signal.SIGSEGV, 1),
        ("bad copy", -signal.SIGSEGV, 0),
        ("term", -signal.SIGTERM, 1),
    ],
)
def test_the_hosts_own_end_stands(sim, source, how, status, launches):
    result = sim.run(source, "--html", "--", how)
    assert (result.status, len(result.report["launches"]), result.faults) == (status, launches, [])
    assert (result.folder / "report.html").read_text().endswith("</html>\n")


@pytest.mark.parametrize("how", ["kernel exit", "kernel quick_exit"])
def test_a_kernel_that_reaches_exit_through_a_pointer_is_a_trap(sim, source, how):
    result = sim.run(source, "--", how)
    assert (result.status, result.faults[0]["rule"], result.faults[0]["line"]) == (3, "trap", 8)
