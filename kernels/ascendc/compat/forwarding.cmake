# Public headers that only name a part of what another header has. They come last on the include path.
function(ascsim_forward target)
    foreach(header ${ARGN})
        file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/forward/${header}.h CONTENT "#include \"${target}\"\n")
    endforeach()
endfunction()

set(parts atomic block_sync cache common data_copy determine_compute_sync dump_tensor fixpipe gemm conv2d limits
    list_tensor mm proposal scalar set_atomic sys_var utils vec_bilinearinterpolation vec_binary vec_binary_scalar
    vec_brcb vec_cmpsel vec_createvecindex vec_duplicate vec_gather vec_gather_mask vec_mulcast vec_reduce vec_scatter
    vec_ternary_scalar vec_transpose vec_unary vec_vconv vec_vpadding)
list(TRANSFORM parts REPLACE "(.+)" "operator_\\1_intf")
set(structs aipp binary brcb conv2d data_copy fixpipe gather mm proposal transpose unary vdeq)
list(TRANSFORM structs PREPEND struct_)
foreach(name ${parts} ${structs} api basic_intf common cube_intf event macros operator_intf operator_layout
        operator_tensor_trait prof_trace_intf tensor tpipe type utils vec_intf)
    ascsim_forward(ascendc/basic_api/interface/kernel_basic_intf.h
        kernel_${name} basic_api/kernel_${name} basic_api/interface/kernel_${name})
endforeach()
foreach(name addrreg_intf datacopy_intf gather_mask_intf histograms_intf intf maskreg_intf membar_intf pack_intf utils
        vec_arange_intf vec_binary_intf vec_binary_scalar_intf vec_cmpsel_intf vec_duplicate_intf vec_fused_intf
        vec_interleave_intf vec_reduce_intf vec_ternary_scalar_intf vec_unary_intf vec_vconv_intf)
    ascsim_forward(kernel_basic_intf.h basic_api/reg_compute/kernel_reg_compute_${name})
endforeach()
ascsim_forward(kernel_operator.h kernel_api adv_api/kernel_api)
ascsim_forward(lib/matmul_intf.h adv_api/matmul/matmul_intf adv_api/matmul/matmul lib/matmul/matmul_intf
    lib/matmul/matmul)
ascsim_forward(tikicpulib.h cpu_debug_launch stub_def kern_fwk)
# APIs that are not modelled. The translator refuses their first use by name.
ascsim_forward(kernel_operator.h c_api/asc_simd tensor_api/tensor simt_api/asc_simt simt_api/asc_fp16 simt_api/asc_bf16
    simt_api/asc_fp8 simt_api/common_functions simt_api/cooperative_groups simt_api/device_atomic_functions
    simt_api/device_functions simt_api/device_sync_functions simt_api/device_warp_functions simt_api/math_functions
    simt_api/vector_functions lib/conv/conv3d/conv3d_api lib/conv/conv3d/conv3d_tiling
    lib/conv_backprop/conv3d_bp_filter_api lib/conv_backprop/conv3d_bp_filter_tiling
    lib/conv_backprop/conv3d_bp_input_api lib/conv_backprop/conv3d_bp_input_tiling
    tiling/conv_backprop/conv3d_bp_filter_tiling tiling/conv_backprop/conv3d_bp_input_tiling lib/hccl/hccl
    adv_api/hccl/hccl register/op_def_registry tiling/context/context_builder acl/acl_rt_compile aclnn/acl_meta
    aclnn/aclnn_base)
ascsim_forward(kernel_system_api.h utils/debug/asc_assert utils/debug/asc_dump utils/debug/asc_printf utils/std/algorithm
    utils/std/cmath utils/std/tuple utils/std/type_traits utils/std/utility)
ascsim_forward(tiling/tiling_api.h tiling_api lib/matmul/matmul_tiling lib/matmul/bmm_tiling lib/math/axpy_tiling)
ascsim_forward(tiling/platform/platform_ascendc.h platform/platform_ascendc platform/soc_spec)
ascsim_forward(tiling/template_argument.h ascendc/host_api/tiling/template_argument host_api/tiling/template_argument)
ascsim_forward(graph/tensor.h graph/types)
