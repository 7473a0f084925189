// The C API's reductions on UB, and the registers that they leave their results in.
#pragma once

#include "c_api/vector_forms.h"

#pragma ascsim on_demand asc_datablock_reduce_* asc_repeat_reduce_* asc_pair_reduce_sum*
#pragma ascsim on_demand asc_get_reduce_* asc_get_acc_val

namespace ascsim::api::c {

struct Reduction {
    isa::Opcode opcode;
    AscendC::ReduceType type;
    AscendC::ReduceOrder order;
    isa::Operand dst, src;

    void by_repeats(const ReduceSteps& steps) const { reduce_parts(opcode, type, dst, src, nullptr, steps, order); }
    void by_count(std::uint32_t count) const {
        set_counter_mode(true);
        set_mask(0, count);
        by_repeats({1, 1, 1, 8});
        set_counter_mode(false);
        AscendC::ResetMask();
    }
};

// The index has as many bits as the value, and follows it.
template <typename T>
void read_extremum(T& value, std::uint32_t& index) {
    const auto bits = static_cast<std::uint64_t>(raw_register(isa::kLastExtremum));
    __builtin_memcpy(&value, &bits, sizeof value);
    index = static_cast<std::uint32_t>(bits >> 8 * sizeof(T) & ((std::uint64_t{1} << 8 * sizeof(T)) - 1));
}

}  // namespace ascsim::api::c

namespace ascsim::api::c_calls {

#define ASCSIM_C_REDUCTION_OF(opcode, type, order) \
    c::Reduction { isa::opcode, AscendC::ReduceType::type, AscendC::ReduceOrder::order, c::ub(dst), c::ub(src) }
#define ASCSIM_C_REDUCE(name, opcode, type, order)                                                                 \
    ASCSIM_C_THREE_FORMS(                                                                                          \
        name, (typename T), (T * dst, const T* src), (ASCSIM_C_REDUCTION_OF(opcode, type, order).by_count(count)), \
        (ASCSIM_RAW_STEPS),                                                                                        \
        (ASCSIM_C_REDUCTION_OF(opcode, type, order).by_repeats({repeats, dst_repeat, src_block, src_repeat})))
#define ASCSIM_C_EXTREMA(which, type)                                                                   \
    ASCSIM_C_REDUCE(asc_datablock_reduce_##which, kReduceBlock, type, ORDER_ONLY_VALUE)                 \
    ASCSIM_C_REDUCE(asc_repeat_reduce_##which##_value_index, kReduceRepeat, type, ORDER_VALUE_INDEX)    \
    ASCSIM_C_REDUCE(asc_repeat_reduce_##which##_index_value, kReduceRepeat, type, ORDER_INDEX_VALUE)    \
    ASCSIM_C_REDUCE(asc_repeat_reduce_##which##_only_value, kReduceRepeat, type, ORDER_ONLY_VALUE)      \
    ASCSIM_C_REDUCE(asc_repeat_reduce_##which##_only_index, kReduceRepeat, type, ORDER_ONLY_INDEX)      \
    ASCSIM_C_FORM(asc_get_reduce_##which##_cnt, k2201, (typename T), (T & value, std::uint32_t& index), \
                  c::read_extremum(value, index))
ASCSIM_C_EXTREMA(max, MAX)
ASCSIM_C_EXTREMA(min, MIN)
ASCSIM_C_REDUCE(asc_datablock_reduce_sum, kReduceBlock, SUM, ORDER_ONLY_VALUE)
ASCSIM_C_REDUCE(asc_repeat_reduce_sum, kReduceRepeat, SUM, ORDER_ONLY_VALUE)
ASCSIM_C_REDUCE(asc_pair_reduce_sum, kReducePair, SUM, ORDER_ONLY_VALUE)
ASCSIM_C_SCALAR(std::int64_t, asc_get_acc_val, k2201, (), get_acc_val())

}  // namespace ascsim::api::c_calls
