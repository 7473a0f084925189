# The headers of the vendor's high-level API, by folder. Each keyword stands for one pattern of file names.
set(ascsim_pattern_CALLS "\\1" ascendc/kernel_operator.h)
set(ascsim_pattern_OLD_CALLS "kernel_operator_\\1_intf" ascendc/kernel_operator.h)
set(ascsim_pattern_UTILS "\\1_utils" ascendc/compat/host_or_device.h)
set(ascsim_pattern_SHARED "\\1" ascendc/compat/host_or_device.h)
set(ascsim_pattern_TILING "\\1_tiling" tiling/tiling_api.h)
set(ascsim_pattern_OLD_TILING "\\1_tiling_intf" tiling/tiling_api.h)
set(ascsim_pattern_TILING_DATA "\\1_tilingdata" tiling/tiling_api.h)
set(ascsim_pattern_TILING_BASE "\\1_tiling_base" tiling/tiling_api.h)

function(ascsim_library_folder folder)
    set(kinds CALLS OLD_CALLS UTILS SHARED TILING OLD_TILING TILING_DATA TILING_BASE)
    cmake_parse_arguments(stems "" "" "${kinds}" ${ARGN})
    foreach(kind ${kinds})
        list(GET ascsim_pattern_${kind} 0 pattern)
        list(GET ascsim_pattern_${kind} 1 target)
        list(TRANSFORM stems_${kind} REPLACE "(.+)" "${folder}/${pattern}")
        set(roots adv_api/ lib/ include/adv_api/)
        if(NOT kind MATCHES "CALLS")
            list(APPEND roots tiling/ ascendc/host_api/tiling/)
        endif()
        ascsim_forward_under("${roots}" ${target} ${stems_${kind}})
    endforeach()
endfunction()

ascsim_library_folder(activation
    CALLS geglu gelu logsoftmax reglu sigmoid silu simplesoftmax softmax softmaxflash softmaxflashv2 softmaxflashv3
        softmaxgrad swiglu swish
    OLD_CALLS geglu gelu logsoftmax reglu sigmoid silu simple_softmax softmax_flash softmax_flashv2 softmax_grad
        softmax swiglu swish
    OLD_TILING geglu gelu logsoftmax reglu sigmoid silu softmax swiglu swish
    TILING geglu gelu logsoftmax reglu sigmoid silu softmax swiglu swish
    TILING_DATA logsoftmax softmax
    UTILS softmax)
ascsim_library_folder(broadcast CALLS broadcast TILING broadcast)
ascsim_library_folder(conv/common SHARED conv_common conv_forward_config)
ascsim_library_folder(conv/conv3d
    CALLS conv3d_api conv3d_intf
    SHARED conv3d_config
    TILING conv3d
    TILING_BASE conv3d
    TILING_DATA conv3d)
ascsim_library_folder(conv_backprop
    CALLS conv3d_bp_filter_api conv3d_bp_filter_intf conv3d_bp_input_api conv3d_bp_input_intf
    SHARED conv3d_bp_filter_config conv3d_bp_input_config
    TILING conv3d_bp_filter conv3d_bp_input
    TILING_BASE conv3d_bp_filter conv3d_bp_input conv3d_bp
    TILING_DATA conv3d_bp_filter conv3d_bp_input)
ascsim_library_folder(conv_backprop/common SHARED conv3d_bp_config_base)
ascsim_library_folder(cube_group CALLS cube_group_intf)
ascsim_library_folder(filter CALLS dropout OLD_CALLS dropout OLD_TILING dropout TILING dropout)
ascsim_library_folder(hccl CALLS hccl SHARED hccl_common TILING hccl TILING_DATA hccl)
ascsim_library_folder(hcomm CALLS hcomm SHARED hcomm_common)
ascsim_library_folder(index
    CALLS arithprogression
    OLD_CALLS arithprogression
    OLD_TILING arithprogression
    TILING arithprogression)
ascsim_library_folder(math
    CALLS acos acosh asin asinh atan atanh axpy bitwise_and bitwise_not bitwise_or bitwise_xor ceil clamp cos cosh
        cumsum digamma erf erfc exp floor fma fmod frac hypot is_finite is_inf is_nan lgamma log logical_and
        logical_ands logical_not logical_or logical_ors logical_xor philox power rint round sign sin sincos sinh tan
        tanh trunc where xor
    OLD_CALLS acos acosh asin asinh atan atanh axpy ceil clamp cos cosh digamma erf erfc exp floor frac lgamma log
        power round sign sin sinh tan tanh trunc xor
    OLD_TILING acos acosh asin asinh atan atanh axpy ceil clamp cos cosh cumsum digamma erf erfc exp floor frac lgamma
        log power round sign sin sinh tan tanh trunc xor
    TILING acos acosh asin asinh atan atanh axpy bitwise_and bitwise_not bitwise_or bitwise_xor ceil clamp cos cosh
        cumsum digamma erf erfc exp floor fma fmod frac hypot is_inf is_nan lgamma log logical_and logical_ands
        logical_not logical_or logical_ors logical_xor power rint round sign sin sincos sinh tan tanh trunc where xor
    UTILS atan bitwise_and bitwise_not bitwise_or bitwise_xor clamp cos cumsum erf fma fmod is_inf is_nan logical_and
        logical_ands logical_not logical_or logical_ors logical_xor philox rint sin sincos tanh)
ascsim_library_folder(matmul
    CALLS constant_tiling matmul matmul_client matmul_intf tiling
    SHARED matmul_config
    TILING bmm matmul
    TILING_BASE matmul
    TILING_DATA matmul)
ascsim_library_folder(matrix/matmul CALLS matmul tiling matmul_client matmul_intf)
ascsim_library_folder(normalization
    CALLS batchnorm deepnorm groupnorm layernorm layernormgrad layernormgradbeta normalize rmsnorm welfordfinalize
    OLD_CALLS batchnorm deepnorm layernorm layernormgrad layernormgradbeta rmsnorm welfordfinalize
    OLD_TILING batchnorm deepnorm layernorm_grad_beta layernorm_grad layernorm rmsnorm welfordfinalize
    TILING batchnorm deepnorm groupnorm layernorm_grad_beta layernorm_grad layernorm normalize rmsnorm welfordfinalize
    TILING_DATA batchnorm deepnorm groupnorm layernorm_grad_beta layernorm_grad layernorm rmsnorm
    UTILS layernorm layernormgrad normalize welfordfinalize)
ascsim_library_folder(pad
    CALLS broadcast pad
    OLD_CALLS pad
    OLD_TILING broadcast pad
    TILING broadcast pad
    TILING_DATA pad
    UTILS broadcast)
ascsim_library_folder(quantization
    CALLS antiquantize ascend_antiquant ascend_dequant ascend_quant dequantize quantize
    OLD_CALLS antiquantize ascend_antiquant ascend_dequant ascend_quant dequantize quantize
    OLD_TILING antiquantize ascend_antiquant ascend_dequant ascend_quant dequantize quantize
    TILING antiquantize ascend_antiquant ascend_dequant ascend_quant dequantize quantize
    UTILS ascend_antiquant ascend_dequant ascend_quant quantize)
ascsim_library_folder(reduce
    CALLS mean reduce reduce_xor_sum sum
    OLD_CALLS mean sum
    OLD_TILING mean sum
    SHARED reduce_common
    TILING mean reduce reduce_xor_sum sum
    UTILS mean sum)
ascsim_library_folder(select
    CALLS selectwithbytesmask
    OLD_CALLS selectwithbytesmask
    OLD_TILING selectwithbytesmask
    TILING selectwithbytesmask)
ascsim_library_folder(sort
    CALLS sort topk
    OLD_CALLS topk
    OLD_TILING sort topk
    SHARED sort_utils_constants topk_utils_constants
    TILING topk
    TILING_DATA topk
    UTILS sort topk)
ascsim_library_folder(transpose
    CALLS confusion_transpose transdata
    OLD_CALLS confusion_transpose
    OLD_TILING confusion_transpose
    SHARED transdata_common
    TILING confusion_transpose transdata
    TILING_DATA confusion_transpose)
ascsim_library_folder(utils CALLS init_global_memory SHARED types)

# The host side of the communication library.
ascsim_refuse_folder(adv_api/hccl/internal "the communication library" hccl hccl_mc2 hccl_msg hccl_tiling_msg)
ascsim_refuse_folder(adv_api/hccl/internal/hcomm/externel_depends/tsch "the communication library"
    hcomm_task_scheduler_error hcomm_task_struct hcomm_tsch_defines hcomm_tsch_defines_profiling task_scheduler_error
    task_struct tsch_defines tsch_defines_profiling)
ascsim_refuse_folder(adv_api/hccl/internal/hcomm/hccl "the communication library" hccl_comm hccl_rank_graph hccl_res
    hccl_types)
ascsim_refuse_folder(adv_api/hccl/internal/hcomm "the communication library" hccl_tbe_task hcomm_primitives
    hcomm_res_defs)
ascsim_refuse_folder(adv_api/hccl/internal/hcomm/pkg_inc/hccl "the communication library" base dtype_common hccl_diag
    hccl_inner hccl_res_expt hcom hcomm_diag workflow)
ascsim_refuse_folder(adv_api/hccl/internal/hcomm/pkg_inc/hcomm/ccu "the communication library" ccu_assist_pub
    ccu_common ccu_condition_v1 ccu_datatype_v1 ccu_funccall_v1 ccu_instr_info_v1 ccu_interface_assist_v1 ccu_kernel
    ccu_kernel_arg ccu_kernel_resource ccu_kernel_signature ccu_loopblock_v1 ccu_loopcall_v1 ccu_loopgroupcall_v1
    ccu_microcode_v1 ccu_operator_v1 ccu_rep_arg_v1 ccu_rep_base_v1 ccu_rep_block_v1 ccu_rep_context_v1
    ccu_rep_funcblock_v1 ccu_rep_funccall_v1 ccu_rep_jump_v1 ccu_rep_jumplabel_v1 ccu_rep_loopblock_v1
    ccu_rep_loopcall_v1 ccu_rep_reference_manager_v1 ccu_rep_type_v1 ccu_repeat_v1 ccu_res_repo ccu_task_arg_v1
    ccu_task_param_v1 hccl_ccu_res)
