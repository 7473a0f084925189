"""The vendor's header paths lead to our headers, or to a refusal by name."""

import re
import subprocess

from harness import BUILD

INCLUDE = BUILD / "include"


def check(tmp_path, text, *flags):
    source = tmp_path / "paths.asc"
    source.write_text(text)
    command = [BUILD / "bin" / "ascsim-cc", "-fsyntax-only", *flags, "-c", source, "-o", tmp_path / "paths.o"]
    return subprocess.run(command, capture_output=True, text=True)


def test_every_forwarding_header_has_a_target():
    texts = {path.read_text() for path in (INCLUDE / "forward").rglob("*.h")}
    targets = {target for text in texts for target in re.findall(r"#include <(.+)>", text)}
    assert len(targets) > 5
    assert [target for target in targets if not (INCLUDE / target).is_file()] == []


def test_one_header_has_each_of_its_spellings(tmp_path):
    roots = ["", "adv_api/", "lib/", "include/adv_api/"]
    headers = [f"{root}activation/{name}.h" for root in roots for name in ("gelu", "kernel_operator_gelu_intf")]
    headers += [f"{root}activation/gelu_tiling.h" for root in [*roots, "tiling/", "ascendc/host_api/tiling/"]]
    text = "".join(f'#include "{header}"\n' for header in headers)
    done = check(tmp_path, text + "using AscendC::Gelu, AscendC::GetGeluMaxTmpSize;\n")
    assert done.returncode == 0, done.stderr


def test_a_header_of_the_communication_library_is_refused_by_name(tmp_path):
    done = check(tmp_path, '\n#include "adv_api/hccl/internal/hccl_msg.h"\n')
    assert done.returncode != 0
    assert "paths.asc:2" in done.stderr
    assert "hccl_msg.h belongs to the communication library" in done.stderr


def test_undescribed_register_modes_are_refused_by_name(tmp_path):
    text = """#include "kernel_operator.h"
        using namespace AscendC;
        __simd_vf__ inline void Split(__ubuf__ uint8_t* bytes) {
            Reg::RegTensor<uint8_t> a, b;
            Reg::LoadAlign<uint8_t, Reg::LoadDist::DIST_SPLT2CHN_B8>(a, b, bytes);
        }"""
    done = check(tmp_path, text, "--npu-arch=dav-3510")
    assert done.returncode == 3
    assert "paths.asc:5: error: DIST_BDINTLV and the DIST_SPLT modes are not modelled" in done.stderr
