import pytest
from check_layers import ROOT, problems


@pytest.mark.parametrize(
    ("file", "include", "wrong"),
    [
        ("models/chip/a.h", '"models/spec/names.h"', False),
        ("models/check/a.h", '"models/execute/execute.h"', True),
        ("models/isa/a.h", "<systemc>", True),
        ("kernels/ascendc/a.h", '"platforms/loader/platform.h"', True),
    ],
)
def test_wrong_includes_are_found(tmp_path, file, include, wrong):
    (tmp_path / file).parent.mkdir(parents=True)
    (tmp_path / file).write_text(f"#include {include}\n")
    assert len(problems(tmp_path)) == wrong


def test_the_headers_do_not_test_a_macro_that_host_code_lacks():
    """They test ASCSIM_ARCH, so that they declare the same for both sides."""
    headers = (ROOT / "kernels" / "ascendc").rglob("*.h")
    assert [path.name for path in headers if "__NPU_ARCH__" in path.read_text()] == ["kernel_prelude.h"]
