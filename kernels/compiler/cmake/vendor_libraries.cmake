# The libraries of the vendor's toolkit that programs link. libascsim stands for them all.
set(ASCSIM_VENDOR_LIBRARIES acl_rt ascend_dump ascend_hal ascendalog ascendc_runtime ascendcl c_sec error_manager
    ge_common_base graph graph_base mmpa msprofiler nnopbase platform profapi register rt2_registry runtime
    runtime_camodel tiling_api unified_dlog)
