# Public headers that only name a part of what another header has. They come last on the include path.
function(ascsim_forward target)
    ascsim_forward_under("" ${target} ${ARGN})
endfunction()

# The vendor's include path holds several folders of one tree, so a header is spelled from each of these roots.
function(ascsim_forward_under roots target)
    foreach(header ${ARGN})
        foreach(root "" ${roots})
            file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/forward/${root}${header}.h
                CONTENT "#include <${target}>\n")
        endforeach()
    endforeach()
endfunction()

function(ascsim_refuse_folder folder api)
    foreach(header ${ARGN})
        file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/forward/${folder}/${header}.h
            CONTENT "#error \"[unsupported] ${header}.h belongs to ${api}, which ascsim does not model\"\n")
    endforeach()
endfunction()

set(basic ascendc/basic_api/interface/kernel_basic_intf.h)
set(everything ascendc/kernel_operator.h)
set(basic_roots basic_api/ basic_api/interface/ interface/ include/basic_api/ ascendc/basic_api/interface/)

set(parts atomic block_sync cache common data_copy determine_compute_sync dump_tensor fixpipe gemm conv2d limits
    list_tensor mm mm_bitmode proposal scalar set_atomic swap_mem sys_var utils vec_bilinearinterpolation vec_binary
    vec_binary_scalar vec_brcb vec_cmpsel vec_createvecindex vec_duplicate vec_gather vec_gather_mask vec_mulcast
    vec_reduce vec_scatter vec_ternary_scalar vec_transpose vec_unary vec_vconv vec_vpadding)
list(TRANSFORM parts REPLACE "(.+)" "kernel_operator_\\1" OUTPUT_VARIABLE stems)
list(TRANSFORM stems APPEND _intf OUTPUT_VARIABLE parts)
set(structs aipp binary brcb conv2d data_copy fixpipe gather mm proposal transpose unary vdeq)
list(TRANSFORM structs PREPEND kernel_struct_)
ascsim_forward_under("${basic_roots}" ${basic} ${parts} ${structs} kernel_base_types kernel_basic_intf kernel_common
    kernel_cube_intf kernel_operator_layout kernel_operator_tensor_trait kernel_prof_trace_intf kernel_tensor kernel_tpipe
    kernel_type kernel_vec_intf core_mng/roc/kernel_operator_cube_group_intf
    core_mng/roc/kernel_operator_group_barrier_intf)
ascsim_forward_under("${basic_roots}" ${everything} kernel_operator_intf)
ascsim_forward_under("basic_api/;include/;ascendc/basic_api/" ${everything} kernel_operator)
ascsim_forward_under("basic_api/;include/basic_api/" ascendc/compat/elementwise_frame.h op_frame/elemwise_frame)

set(registers addrreg_intf common_intf copy_intf datacopy_intf gather_mask_intf histograms_intf intf maskreg_intf
    membar_intf pack_intf struct_intf utils vec_arange_intf vec_binary_intf vec_binary_scalar_intf vec_cmpsel_intf
    vec_duplicate_intf vec_fused_intf vec_interleave_intf vec_reduce_intf vec_ternary_scalar_intf vec_unary_intf
    vec_vconv_intf)
list(TRANSFORM registers PREPEND kernel_micro_ OUTPUT_VARIABLE micro)
list(TRANSFORM registers PREPEND kernel_reg_compute_)
ascsim_forward_under("reg_compute/;basic_api/reg_compute/;include/basic_api/reg_compute/" ${basic} ${registers})
ascsim_forward_under("micro_api/;include/micro_api/" ${basic} ${micro})

# The vendor keeps its internal headers on the include path too, and kernels use them for the public names in them.
list(TRANSFORM stems APPEND _impl OUTPUT_VARIABLE bodies)
list(TRANSFORM parts APPEND _impl)
set(cores dav_c100/ dav_m200/ dav_c220/ dav_m300/ dav_c310/ dav_3510/ impl/dav_c220/ impl/dav_c310/)
ascsim_forward_under("${cores}" ${basic} ${bodies} kernel_operator_reg_others_impl kernel_operator_sync_impl)
ascsim_forward_under("impl/;impl/basic_api/;basic_api/" ${basic} ${parts} kernel_event kernel_log kernel_macros kernel_reg
    kernel_tensor_base kernel_tensor_impl kernel_tpipe_base kernel_tpipe_impl kernel_utils)

ascsim_forward_under("utils/;include/utils/" ${basic} base/sys_constants base/sys_macros common_types debug/asc_assert
    debug/asc_dump debug/asc_printf std/algorithm std/cmath std/tuple std/type_traits std/utility)
ascsim_forward_under("include/utils/" ascendc/compat/utils/debug/asc_time.h debug/asc_time)
ascsim_forward_under("utils/;include/utils/" ascendc/compat/utils/log/asc_cpu_log.h log/asc_cpu_log
    tiling/platform/platform_ascendc_log)
ascsim_forward(ascendc/compat/tikicpulib.h cpu_debug_launch stub_def stub_fun stub_reg kern_fwk)

set(c_api ascendc/c_api/asc_simd.h)
ascsim_forward_under("c_api/;include/c_api/" ${c_api} asc_simd utils_intf atomic/atomic cache_ctrl/cache_ctrl
    cube_compute/cube_compute cube_datamove/cube_datamove misc/misc reg_compute/reg_convert reg_compute/reg_load
    reg_compute/reg_store reg_compute/reg_vector scalar_compute/scalar_compute sync/sync sys_var/sys_var utils/enum
    utils/union vector_compute/vector_compute vector_datamove/vector_datamove)
set(older atomic bessel cast cmp common math print transcendental warp_level)
list(TRANSFORM older REPLACE "(.+)" "cpp/kernel_simt_\\1_intf")
ascsim_forward_under("simt_api/;include/simt_api/" ascendc/simt_api/asc_simt.h asc_simt asc_fp16 asc_bf16 asc_fp8
    common_functions cooperative_groups device_atomic_functions device_functions device_sync_functions device_types
    device_warp_functions math_constants math_functions vector_functions ${older} cpp/kernel_simt_utils)
ascsim_forward_under("simt_api/;include/simt_api/" ${everything} cpp/kernel_simt_intf)

set(tiling_roots tiling/ utils/tiling/ include/utils/tiling/ host_api/tiling/ ascendc/host_api/tiling/)
ascsim_forward_under("${tiling_roots}" tiling/platform/platform_ascendc.h platform/platform_ascendc platform/soc_spec)
ascsim_forward_under("${tiling_roots}" tiling/template_argument.h template_argument)
ascsim_forward_under("adv_api/;lib/;include/adv_api/;ascendc/host_api/tiling/" tiling/tiling_api.h tiling_api)
ascsim_forward_under("adv_api/;lib/;include/adv_api/" ${everything} kernel_api matmul_intf)
ascsim_forward_under("highlevel_api/;ascendc/highlevel_api/" ascendc/compat/kernel_tiling/kernel_tiling.h
    kernel_tiling/kernel_tiling)
set(tensor_parts tensor algorithm/copy algorithm/mmad arch/arch arch/cube/copy_op arch/cube/mmad_op arch/vector/copy_op
    atom/atom atom/cube/copy_atom atom/cube/mmad_atom tensor/layout tensor/pointer tensor/tensor utils/utils)
list(TRANSFORM tensor_parts PREPEND tensor_api/)
ascsim_forward_under("include/" ascendc/tensor_api/tensor.h ${tensor_parts})
ascsim_forward(ascendc/compat/graph/tensor.h graph/types)
ascsim_forward(tiling/type_codes.h graph/c_types)
include(${CMAKE_CURRENT_LIST_DIR}/library_headers.cmake)

# APIs that are not modelled. The translator refuses their first use by name.
ascsim_forward_under("aicpu_api/;include/aicpu_api/" ${everything} aicpu_api)
ascsim_forward(${everything} acl/acl_rt_compile)
ascsim_refuse_folder(utils/stub/common/debug "the graph engine" stub_log stub_util)
