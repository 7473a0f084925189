// Select and DropOut by a mask with a byte, or a bit, for each element.
#pragma once

#include "lib/data_common/rows.h"

#pragma ascsim on_demand SelectWithBytesMask SelectWithBytesMaskShapeInfo DropOut DropOutShapeInfo

namespace AscendC {

struct SelectWithBytesMaskShapeInfo {
    std::uint32_t firstAxis = 0;
    std::uint32_t srcLastAxis = 0;
    std::uint32_t maskLastAxis = 0;
};

struct DropOutShapeInfo {
    std::uint32_t firstAxis = 0;
    std::uint32_t srcLastAxis = 0;
    std::uint32_t maskLastAxis = 0;
};

}  // namespace AscendC

namespace ascsim::vector_data {

// Keeps the elements whose mask compares with zero as `keep` says, and puts `other` in place of the rest.
template <typename T, typename Mask>
void select_by_numbers(const char* call, const LocalTensor<T>& dst, const LocalTensor<T>& src, T other,
                       const LocalTensor<Mask>& mask, AscendC::CMPMODE keep,
                       AscendC::SelectWithBytesMaskShapeInfo shape, const Bytes& memory) {
    using Integer = std::conditional_t<sizeof(Mask) == 1, std::uint8_t, std::make_signed_t<BitsOf<Mask>>>;
    using Number = std::conditional_t<sizeof(Mask) == 4, float, half>;
    require(shape.maskLastAxis >= shape.srcLastAxis, call, "has a maskLastAxis below its srcLastAxis",
            "give each element a mask");
    const std::uint32_t count = shape.firstAxis * shape.srcLastAxis;
    check_call(call, kOverlapAllowed,
               {as_result("dst", dst, count), as_source("src", src, count),
                as_source("the mask", mask, shape.firstAxis * shape.maskLastAxis), as_temporary(memory)});
    if (shape.maskLastAxis == shape.srcLastAxis) {
        shape = {1, count, count};
    }
    Scratch work(call, memory, byte_mask_bytes(sizeof(Mask)));
    const std::uint32_t slice = work.size() / byte_mask_bytes(sizeof(Mask)) * kMaskSlice;
    const auto numbers = work.take<Number>(slice);
    const Bytes bits = work.rest();
    const std::uint32_t width = shape.srcLastAxis;
    const std::uint32_t together = width != 0 && width % kPerBlock<Number> == 0 ? larger(1, slice / width) : 1;
    for (std::uint32_t row = 0; row < shape.firstAxis; row += together) {
        const std::uint32_t rows = smaller(together, shape.firstAxis - row);
        for (std::uint32_t column = 0; column < width; column += slice) {
            const std::uint32_t columns = smaller(slice, width - column);
            const std::uint32_t at = row * width + column;
            cast_rows<Number, Integer>({numbers, columns},
                                       {as<Integer>(mask)[row * shape.maskLastAxis + column], shape.maskLastAxis},
                                       RoundMode::CAST_NONE, rows, columns);
            vector_fence();
            AscendC::Compares(bits, numbers, Number(0), keep, pad_to(rows * columns, kPerRepeat<Number>));
            vector_fence();
            AscendC::Select(dst[at], bits, src[at], other, AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE, rows * columns);
            vector_fence();
        }
    }
}

template <typename T, typename Mask>
void select_by_bytes(const LocalTensor<T>& dst, const LocalTensor<T>& src, T other, const LocalTensor<Mask>& mask,
                     AscendC::CMPMODE keep, const AscendC::SelectWithBytesMaskShapeInfo& shape, const Bytes& memory) {
    check_limits("Select", {{"srcLastAxis", shape.srcLastAxis, kPerBlock<T>},
                            {"maskLastAxis", shape.maskLastAxis, larger(16, kPerBlock<Mask>)}});
    select_by_numbers("Select", dst, src, other, mask, keep, shape, memory);
}

}  // namespace ascsim::vector_data

namespace AscendC {

#define ASCSIM_SELECT_BY_BYTES(Name)                                                                           \
    template <typename T, typename U, bool = true>                                                             \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& where_zero, ascsim::api::ScalarOf<T> elsewhere, \
              const LocalTensor<U>& mask, const LocalTensor<std::uint8_t>& scratch,                            \
              const SelectWithBytesMaskShapeInfo& shape) {                                                     \
        ascsim::vector_data::select_by_bytes(dst, where_zero, elsewhere, mask, CMPMODE::EQ, shape, scratch);   \
    }                                                                                                          \
    template <typename T, typename U, bool = true>                                                             \
    void Name(const LocalTensor<T>& dst, ascsim::api::ScalarOf<T> where_zero, const LocalTensor<T>& elsewhere, \
              const LocalTensor<U>& mask, const LocalTensor<std::uint8_t>& scratch,                            \
              const SelectWithBytesMaskShapeInfo& shape) {                                                     \
        ascsim::vector_data::select_by_bytes(dst, elsewhere, where_zero, mask, CMPMODE::NE, shape, scratch);   \
    }
ASCSIM_SELECT_BY_BYTES(Select)
ASCSIM_SELECT_BY_BYTES(SelectWithBytesMask)
#undef ASCSIM_SELECT_BY_BYTES

// Modes: 0 tells from the shape; 1 and 2 have bytes, with and without padding; 3 and 4 have bits, without and with.
template <typename T, bool = false, std::uint32_t kMode = 0>
void DropOut(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<std::uint8_t>& mask,
             const LocalTensor<std::uint8_t>& scratch, float keep_probability, const DropOutShapeInfo& shape) {
    static_assert(kMode <= 4, "[parameter] DropOut has no such dropOutMode; use 0 to 4");
    const std::uint32_t width = shape.srcLastAxis;
    const std::uint32_t total = shape.firstAxis * width;
    if (kMode == 1 || kMode == 2 || (kMode == 0 && shape.maskLastAxis >= width)) {
        ascsim::vector_data::select_by_numbers("DropOut", dst, src, T(0), mask, CMPMODE::NE,
                                               {shape.firstAxis, width, kMode == 2 ? width : shape.maskLastAxis},
                                               scratch);
    } else if (kMode == 3 || shape.maskLastAxis * 8 <= width) {
        Select(dst, mask, src, T(0), SELMODE::VSEL_TENSOR_SCALAR_MODE, total);
    } else {
        for (std::uint32_t row = 0; row < shape.firstAxis; ++row) {
            Select(dst[row * width], mask[row * shape.maskLastAxis], src[row * width], T(0),
                   SELMODE::VSEL_TENSOR_SCALAR_MODE, width);
        }
    }
    ascsim::vector_data::vector_fence();
    Muls(dst, dst, T(1.0F / keep_probability), total);
}

template <typename T, bool kInitBitMode = false, std::uint32_t kMode = 0>
void DropOut(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<std::uint8_t>& mask,
             float keep_probability, const DropOutShapeInfo& shape) {
    DropOut<T, kInitBitMode, kMode>(dst, src, mask, ascsim::vector_data::stack_bytes(), keep_probability, shape);
}

}  // namespace AscendC
