# The vendor's names for the operator framework's headers. Its projects have several folders of one tree on their path.
set(contexts base_type compute_node_info context_extend continuous_vector extended_kernel_context infer_datatype_context
    infer_shape_context infer_shape_range_context kernel_context kernel_run_context range runtime_attrs runtime_tensor
    shape storage_format storage_shape stride tensor tensor_data tiling_context tiling_data tiling_parse_context)
list(TRANSFORM contexts PREPEND runtime/)
ascsim_forward_under("exe_graph/;external/exe_graph/" op_framework/contexts.h ${contexts})
ascsim_forward(op_framework/graph_types.h graph/ascend_string graph/ge_error_codes graph/utils/type_utils
    graph/compiler_def utils/extern_math_util)
ascsim_forward(op_framework/op_impl_registry.h register/op_impl_registry register/op_impl_kernel_registry
    register/device_op_impl_registry)
ascsim_forward(op_framework/op_def.h register/op_def register/op_def_registry register/op_config_registry)
ascsim_forward(op_framework/platform_util.h platform/platform_info platform/platform_infos_def)
ascsim_forward_under("utils/;include/utils/;tiling/" op_framework/context_builder.h context/context_builder
    context/context_builder_impl context/context_ascendc_log)

ascsim_forward_under("op_common/" op_framework/log.h log/log log/error_code)
set(roots op_host/ op_common/op_host/)
ascsim_forward_under("${roots}" op_framework/math_util.h util/math_util util/opbase_export)
ascsim_forward_under("${roots}" op_framework/platform_util.h util/platform_util)
ascsim_forward_under("${roots}" op_framework/narrow_floats.h util/fp16 util/bfloat16)
ascsim_forward_under("${roots}" op_framework/shape_util.h util/shape_util util/const_util infershape_broadcast_util
    infershape_elewise_util infershape_reduce_util)
ascsim_forward_under("${roots}" op_framework/tiling_base.h tiling_base_class tiling_base_util)
foreach(header math_util platform_util)
    ascsim_forward(ascendc/compat/op_kernel/${header}.h op_common/op_kernel/${header})
endforeach()
ascsim_forward(aclnn/aclnn_base.h opdev/op_errno)

ascsim_refuse_folder(graph "the graph engine" graph operator operator_reg operator_factory)
ascsim_refuse_folder(ge "the graph engine" ge_api ge_api_types ge_ir_build)
ascsim_refuse_folder(register "the graph engine's framework plug-ins" register)
ascsim_refuse_folder(acl "the graph engine's single-operator models" acl_op acl_op_compiler)
ascsim_refuse_folder(opdev "hand-written op_api layers over the toolkit's built-in operators" common_types
    data_type_utils format_utils make_op_executor op_def op_dfx op_executor op_log platform shape_utils
    tensor_view_utils)
ascsim_refuse_folder(aclnn_kernels "hand-written op_api layers over the toolkit's built-in operators" cast contiguous
    reshape transdata transpose)
# ascsim-cc refuses the whole folder. Another compiler gets a message for the common ones.
set(built_in abs add addmm batch_matmul cast cat convolution copy div exp fill_scalar gelu layer_norm matmul mean mm mul
    permute reduce_sum relu rms_norm sigmoid softmax sub trans_matmul_weight)
list(TRANSFORM built_in PREPEND aclnn_)
ascsim_refuse_folder(aclnnop "the toolkit's built-in operators" ${built_in})
