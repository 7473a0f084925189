"""What the Tensor API says about wrong calls, and what it costs those who do not use it."""

import re
import subprocess
from pathlib import Path

import pytest
from harness import BUILD

HERE = Path(__file__).parent


def marked(name):
    lines = enumerate((HERE / name).read_text().splitlines(), 1)
    return [(number, *found.groups()) for number, text in lines if (found := re.search(r"; +// (\w+): (.*)", text))]


def test_each_wrong_type_gets_one_message_at_its_line(sim):
    result = sim.run(HERE / "wrong_types.asc", "-p", "atlas-350")
    wanted = marked("wrong_types.asc")
    faults = sorted(result.faults, key=lambda fault: fault["line"])
    assert result.status == 3, result.stderr
    assert [(fault["line"], fault["rule"]) for fault in faults] == [row[:2] for row in wanted], result.stderr
    for fault, (_, _, words) in zip(faults, wanted, strict=True):
        assert words in fault["message"]
        assert fault["fix"]
    assert len(result.stderr.splitlines()) <= 2 * len(wanted) + 2


@pytest.mark.parametrize(("line", "rule", "words"), marked("wrong_values.asc"))
def test_a_wrong_value_is_reported_at_its_line(sim, line, rule, words):
    result = sim.run(HERE / "wrong_values.asc", "-p", "atlas-350", "--", line)
    first = result.faults[0]
    assert (first["line"], first["rule"]) == (line, rule), result.stderr
    assert words in first["message"]


OLDER = """#include "tensor_api/tensor.h"
using namespace AscendC::Te;
__global__ __cube__ void Fetch() {
    auto tensor = MakeTensor(MakeMemPtr((__gm__ half*)0), MakeFrameLayout<NZLayoutPtn>(16, 16));
    Copy(MakeCopy(CopyGM2L1{}), tensor, tensor);
}
int main() { Fetch<<<1>>>(); }
"""


def test_other_products_refuse_it(sim):
    (fault,) = sim.run(sim.write("older.asc", OLDER), "-p", "atlas-a2").faults
    assert (fault["rule"], fault["line"]) == ("unsupported", 5)
    assert "atlas-350" in fault["message"] + fault["fix"]


def test_a_kernel_that_does_not_name_it_compiles_none_of_it(sim):
    def translated(text):
        source = sim.write("kernel.asc", '#include "kernel_operator.h"\n#include "tensor_api/tensor.h"\n' + text)
        command = [BUILD / "bin" / "ascsim-cc", "-E", "--npu-arch=dav-3510", source]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    assert "AscendC::Te" not in translated("__global__ void Empty() {}")
    assert "struct CopyGM2L1" in translated("using namespace AscendC::Te;")


def test_a_product_takes_as_long_in_the_basic_the_c_and_the_tensor_api(sim):
    # Only the first launch would meet the matrices' pages for the first time.
    result = sim.run(HERE / "three_apis.asc", "-p", "atlas-350", "--set=tlb.miss_cycles=0").assert_passes()
    basic, *others = (launch["cycles"] for launch in result.report["launches"])
    assert others == pytest.approx([basic, basic], rel=0.03)
