"""ascsim-cc as a build's compiler: the files that it must not touch, and the layout of the vendor's toolkit."""

import subprocess

import pytest
from harness import BUILD, PLAIN_LINK

FILES = {
    "main.asc": '#include "value.inc"\nint main() { return VALUE; }\n',
    "value.inc": "#define VALUE 0\n",
    "other.cpp": "int other;\n",
    "part.o": "an object\n",
    "libpart.a": "a library\n",
    "flags": "main.asc\n",
    "aclrtlaunch_k.h": "// The user's own.\n",
    "kernel.asc": "__global__ __vector__ void k() {}\n",
}


def shell(folder, script):
    command = ["bash", "-euc", f'source "$0/set_env.sh"; {script}', BUILD]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize(
    "words",
    [
        "main.asc -o main.asc",
        "-E main.asc -o ./link",
        "-c main.asc -o value.inc",
        "-o other.cpp main.asc",
        "-c main.asc -MD -MF value.inc",
        "-lib part.o -o part.o",
        "main.asc -L . -lpart -o libpart.a",
        "@flags -o flags",
        "-E kernel.asc --launch-headers=.",
    ],
)
def test_no_input_is_overwritten(sim, tmp_path, words):
    for name, text in FILES.items():
        sim.write(name, text)
    (tmp_path / "link").symlink_to("main.asc")
    done = shell(tmp_path, f"ascsim-cc {words}")
    assert done.returncode == 2
    assert "would be overwritten" in done.stderr
    assert {name: (tmp_path / name).read_text() for name in FILES} == FILES


@PLAIN_LINK
def test_a_build_finds_compilers_headers_and_libraries_where_the_toolkit_has_them(sim, tmp_path):
    sim.write("plain.c", "int from_c(void) { int class = 100000; return class; }\n")
    sim.write(
        "kernel.cpp",
        """__global__ __vector__ void put(__gm__ int* out, int more) { *out = __NPU_ARCH__ + SIDE + more; }
void launch(void* out) { put<<<1>>>((int*)out, SIDE); }
""",
    )
    sim.write(
        "main.cpp",
        """#include <stdio.h>
#include "acl/acl.h"
#include "securec.h"
#ifdef __CCE__
#error a .cpp source is plain C++
#endif
void launch(void* out);
extern "C" int from_c();
int main() {
    void* out;
    int got;
    aclrtMalloc(&out, 4, ACL_MEM_MALLOC_HUGE_FIRST);
    launch(out);
    aclrtSynchronizeStream(nullptr);
    aclrtMemcpy(&got, 4, out, 4, ACL_MEMCPY_DEVICE_TO_HOST);
    printf("%d", got + from_c());
}
""",
    )
    done = shell(
        tmp_path,
        """system=$ASCEND_HOME_PATH/$(uname -m)-linux
        "$system/ccec_compiler/bin/bisheng" -c plain.c main.cpp
        ccec -c -xcce --cce-aicore-arch=dav-c310 kernel.cpp -MMD \\
            -Xhost-start -DSIDE=10000 -Xhost-end -Xaicore-start -DSIDE=20000 -Xaicore-end
        g++ -fsyntax-only -I"$system/include" main.cpp
        g++ main.o plain.o kernel.o -L"$ASCEND_HOME_PATH/lib64" -lascendcl -lc_sec -o demo
        ./demo""",
    )
    assert (done.returncode, done.stdout) == (0, "133510"), done.stderr
    assert (tmp_path / "kernel.d").read_text().startswith("kernel.o: kernel.cpp")
