// The C API's enumerations, and the unions that spell out its configuration words.
#pragma once

#include <cstdint>

enum class asc_load_l2_cache_mode : std::uint8_t {
    NORMAL_FIRST_VICTIM,
    NORMAL_LAST_VICTIM,
    NORMAL_PERSISTENT,
    NOTALLOC_KEEP = 4,
    NOTALLOC_CLEAN,
    NOTALLOC_DROP
};
enum class asc_store_l2_cache_mode : std::uint8_t {
    NORMAL_FIRST_VICTIM,
    NORMAL_LAST_VICTIM,
    NORMAL_PERSISTENT,
    NOTALLOC_CLEAN = 4
};

enum ascMutexExecuteMode : std::uint8_t { ASC_LOCK_BLOCK, ASC_LOCK_NON_BLOCK };

constexpr std::uint64_t ASC_FILL_VALUE_DEFAULT_VALUE = 0;
constexpr std::uint64_t ASC_STORE_ATOMIC_DEFAULT_VALUE = 0;
constexpr std::uint64_t ASC_DEFAULT_LOAD3D_V2_CONFIG_VALUE = 1U << 16U;  // one repeat
constexpr std::uint64_t ASC_DEFAULT_SET_L0C_COPY_PARAMS_CONFIG_VALUE = 0;
constexpr std::uint64_t ASC_DEFAULT_NDIM_PAD_COUNT_CONFIG_VALUE = 0;
constexpr std::uint64_t ASC_DEFAULT_L13D_FMATRIX_CONFIG_VALUE = 0;
constexpr std::uint32_t ASC_VDEQ_SIZE = 16;
constexpr std::uint32_t ASC_C_API_MRGSORT_ELEMENT_LEN = 4;

union asc_fill_value_config {
    std::uint64_t config = ASC_FILL_VALUE_DEFAULT_VALUE;
    __extension__ struct {
        std::uint64_t repeat : 15, reserved1 : 1, blk_num : 15, reserved2 : 1, dst_gap : 15, reserved3 : 17;
    };
};

union asc_store_atomic_config {
    std::uint64_t config = ASC_STORE_ATOMIC_DEFAULT_VALUE;
    __extension__ struct {
        std::uint64_t atomic_type : 3, atomic_op : 2, reserved1 : 59;
    };
};

union asc_set_l0c_copy_params_config {
    std::uint64_t config = ASC_DEFAULT_SET_L0C_COPY_PARAMS_CONFIG_VALUE;
    __extension__ struct {
        std::uint64_t nd_num : 16, src_nd_stride : 16, dst_nd_stride : 16;
    };
};

union asc_load3d_v2_config {
    std::uint64_t config = ASC_DEFAULT_LOAD3D_V2_CONFIG_VALUE;
    __extension__ struct {
        std::uint64_t rpt_stride : 16, rpt_time : 8, rpt_mode : 1, reserved2 : 39;
    };
};

union asc_ndim_pad_count_config {
    std::uint64_t config = ASC_DEFAULT_NDIM_PAD_COUNT_CONFIG_VALUE;
    __extension__ struct {
        std::uint8_t loop1_lp_count, loop1_rp_count, loop2_lp_count, loop2_rp_count;
        std::uint8_t loop3_lp_count, loop3_rp_count, loop4_lp_count, loop4_rp_count;
    };
};

union asc_l13d_fmatrix_config {
    std::uint64_t config = ASC_DEFAULT_L13D_FMATRIX_CONFIG_VALUE;
    __extension__ struct {
        std::uint16_t l1_height, l1_width;
        std::uint8_t padding_left_size, padding_right_size, padding_top_size, padding_bottom_size;
    };
};

constexpr asc_fill_value_config ASC_FILL_VALUE_DEFAULT_CFG{};
constexpr asc_store_atomic_config ASC_STORE_ATOMIC_DEFAULT_CFG{};
constexpr asc_set_l0c_copy_params_config ASC_DEFAULT_SET_L0C_COPY_PARAMS_CFG{};
constexpr asc_load3d_v2_config ASC_DEFAULT_LOAD3D_V2_CONFIG{};
constexpr asc_ndim_pad_count_config ASC_DEFAULT_NDIM_PAD_COUNT_CONFIG{};
constexpr asc_l13d_fmatrix_config ASC_DEFAULT_L13D_FMATRIX_CONFIG{};
