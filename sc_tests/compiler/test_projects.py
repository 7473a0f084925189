"""The compiler's flags and the CMake projects of the vendor's styles."""

import os
import subprocess

from harness import BUILD, PLAIN_LINK

COMPILER = BUILD / "bin" / "ascsim-cc"


def run(folder, *command):
    environment = {name: value for name, value in os.environ.items() if name != "ASCEND_HOME_PATH"}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def build_and_run(folder, *options):
    run(folder, "cmake", "-GNinja", "-Bbuild", *options, ".")
    run(folder, "ninja", "-Cbuild")
    return run(folder, "build/demo")


def test_a_project_with_ascendc_library_launches_by_name(sim, tmp_path):
    sim.write("tiling.h", "struct Tiling { int first, step; };\n")
    sim.write(
        "kernel.cpp",
        """#include "kernel_operator.h"
#include "tiling.h"
extern "C" __global__ __aicore__ void fill(GM_ADDR out, const unsigned int scale, GM_ADDR workspace, Tiling tiling) {
    assert(workspace == GetSysWorkSpacePtr() + (16 << 20));
    const int block = AscendC::GetBlockIdx();
    AscendC::WriteGmByPassDCache((__gm__ int*)out + block, scale * (tiling.first + block * tiling.step));
}
""",
    )
    sim.write(
        "main.cpp",
        """#include <cstdio>
#include "acl/acl.h"
#include "aclrtlaunch_fill.h"
#include "tiling.h"
int main() {
    void* out;
    int got[2];
    Tiling tiling{3, 4};
    aclrtMalloc(&out, sizeof got, ACL_MEM_MALLOC_HUGE_FIRST);
    const unsigned status = ACLRT_LAUNCH_KERNEL(fill)(2, nullptr, out, 10, out, &tiling);
    aclrtSynchronizeStream(nullptr);
    aclrtMemcpy(got, sizeof got, out, sizeof got, ACL_MEMCPY_DEVICE_TO_HOST);
    std::printf("%u %d %d", status, got[0], got[1]);
}
""",
    )
    sim.write(
        "CMakeLists.txt",
        f"""cmake_minimum_required(VERSION 3.16)
project(older CXX)
set(SOC_VERSION Ascend910B4)
include("{BUILD}/tools/tikcpp/ascendc_kernel_cmake/ascendc.cmake")
ascendc_library(kernels STATIC kernel.cpp)
ascendc_compile_definitions(kernels PRIVATE -DHAVE_WORKSPACE -DHAVE_TILING)
add_executable(demo main.cpp)
target_link_libraries(demo PRIVATE host_intf_pub kernels)
""",
    )
    assert build_and_run(tmp_path) == "0 30 70"


@PLAIN_LINK
def test_a_cpu_debug_project_runs_an_operator_with_the_hosts_tiling(sim, tmp_path):
    sim.write(
        "tiling.h",
        """#include "register/tilingdata_base.h"
namespace optiling {
BEGIN_TILING_DATA_DEF(Part) TILING_DATA_FIELD_DEF(int32_t, step); END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(PartOp, Part)
BEGIN_TILING_DATA_DEF(Whole) TILING_DATA_FIELD_DEF(int32_t, first); TILING_DATA_FIELD_DEF_STRUCT(Part, part);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Fill, Whole)
}
""",
    )
    sim.write(
        "kernel.cpp",
        """#include "tiling.h"
#include "kernel_operator.h"
extern "C" __global__ __aicore__ void fill(GM_ADDR out, GM_ADDR tiling) {
    GET_TILING_DATA(data, tiling);
#if ORIG_DTYPE_OUT == DT_FLOAT || FORMAT_OUT != FORMAT_ND
#error the types are not told apart
#endif
    *(__gm__ DTYPE_OUT*)out = data.first + data.part.step + __NPU_ARCH__;
}
""",
    )
    sim.write(
        "main.cpp",
        """#include <cstdio>
#include "tiling.h"
#ifdef ASCENDC_CPU_DEBUG
#include "tikicpulib.h"
#endif
extern "C" __global__ __aicore__ void fill(GM_ADDR out, GM_ADDR tiling);
int main() {
    optiling::Whole whole;
    whole.set_first(30000);
    whole.part.set_step(40000);
    auto* out = (uint8_t*)AscendC::GmAlloc(4);
    auto* tiling = (uint8_t*)AscendC::GmAlloc(whole.GetDataSize());
    whole.SaveToBuffer(tiling, whole.GetDataSize());
    ICPU_RUN_KF(fill, 1, out, tiling);
    std::printf("%d", *(int*)out);
}
""",
    )
    sim.write(
        "CMakeLists.txt",
        """cmake_minimum_required(VERSION 3.19)
project(debugged CXX)
set(CMAKE_CXX_STANDARD 17)
find_package(tikicpulib REQUIRED)
add_library(kernels SHARED kernel.cpp)
target_link_libraries(kernels PUBLIC tikicpulib::Ascend310P3)
target_compile_definitions(kernels PRIVATE DTYPE_OUT=int32_t ORIG_DTYPE_OUT=DT_INT32 FORMAT_OUT=FORMAT_ND)
add_executable(demo main.cpp)
target_link_libraries(demo PRIVATE kernels)
""",
    )
    assert build_and_run(tmp_path, f"-DCMAKE_PREFIX_PATH={BUILD}/tools/tikicpulib/lib/cmake") == "72002"


def test_plain_sources_find_acl_and_a_static_library_of_kernels(sim, tmp_path):
    sim.write(
        "kernel.asc",
        """__global__ __vector__ void put(__gm__ int* out) { *out = __NPU_ARCH__; }
void launch(void* out) { put<<<1>>>((int*)out); }
""",
    )
    # The architecture wins over an SoC of another one.
    run(tmp_path, COMPILER, "-lib", "kernel.asc", "-o", "libkernel.a", "--npu-arch=dav-3510", "--npu-soc=Ascend910B4")
    assert (tmp_path / "libkernel.a").read_bytes().startswith(b"!<arch>")
    sim.write(
        "main.cpp",
        """#include <cstdio>
#include "acl/acl.h"
void launch(void* out);
long standard();
int main() {
    void* out;
    int got;
    aclrtMalloc(&out, 4, ACL_MEM_MALLOC_HUGE_FIRST);
    launch(out);
    aclrtSynchronizeStream(nullptr);
    aclrtMemcpy(&got, 4, out, 4, ACL_MEMCPY_DEVICE_TO_HOST);
    std::printf("%d %ld", got, standard());
}
""",
    )
    sim.write("release.kernel", "#ifdef NDEBUG\nlong standard() { return __cplusplus; }\n#endif\n")
    sim.write(
        "CMakeLists.txt",
        """cmake_minimum_required(VERSION 3.16)
set(CMAKE_ASC_ARCHITECTURES dav-3510)
set(CMAKE_ASC_STANDARD 20)
set(CMAKE_ASC_SOURCE_FILE_EXTENSIONS asc kernel)
find_package(ASC REQUIRED)
project(plain LANGUAGES ASC CXX)
add_executable(demo main.cpp release.kernel)
target_include_directories(demo PRIVATE $ENV{ASCEND_HOME_PATH}/include)
target_link_libraries(demo PRIVATE ${CMAKE_SOURCE_DIR}/libkernel.a)
""",
    )
    assert build_and_run(tmp_path, f"-DCMAKE_PREFIX_PATH={BUILD}", "-DCMAKE_BUILD_TYPE=Release") == "3510 202002"


def test_tiling_data_without_a_type_says_how_to_give_one(sim):
    source = '#include "kernel_operator.h"\n__global__ void k(GM_ADDR tiling) { GET_TILING_DATA(data, tiling); }\n'
    result = sim.run(sim.write("untyped.asc", source))
    assert result.status == 2
    assert "untyped.asc:2:" in result.stderr
    assert "REGISTER_TILING_DEFAULT" in result.stderr
