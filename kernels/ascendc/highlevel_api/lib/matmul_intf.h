// The Matmul library. Kernels may define ASCENDC_CUBE_ONLY between two inclusions, so this file has no guard.
#include "lib/matmul/object.h"
#include "lib/matmul/server.h"

#undef REGIST_MATMUL_OBJ
#ifdef ASCENDC_CUBE_ONLY
#define REGIST_MATMUL_OBJ(pipe, workspace, ...) ::ascsim::matmul::register_direct(pipe, __VA_ARGS__)
#else
// The cube core of a mixed kernel serves its vector cores here, and then leaves the function.
#define REGIST_MATMUL_OBJ(pipe, workspace, ...)    \
    ::ascsim::matmul::Link ascsim_link(workspace); \
    if (::ascsim::matmul::ascsim_matmul_server(ascsim_link, pipe, __VA_ARGS__)) return
#endif
#define REGIST_MATMUL_OBJ_STATIC REGIST_MATMUL_OBJ
#define REGIST_CUBE_OBJ REGIST_MATMUL_OBJ
