// Brings row-major half matrices into the layouts that the cube reads, on every product.
#pragma once

#include "kernel_operator.h"

namespace example {

constexpr uint32_t kSide = 16;
constexpr uint32_t kFractal = kSide * kSide;

// A window of a row-major matrix goes to L1 as Nz: each column of fractals is contiguous.
__aicore__ inline void fetch(const AscendC::LocalTensor<half>& l1, const AscendC::GlobalTensor<half>& corner,
                             uint16_t rows, uint16_t columns, uint16_t pitch) {
#if __NPU_ARCH__ == 2201 || __NPU_ARCH__ == 3510
    AscendC::DataCopy(l1, corner, AscendC::Nd2NzParams(1, rows, columns, 0, pitch, rows, 1, 0));
#else
    for (uint32_t column = 0; column < columns; column += kSide) {
        AscendC::DataCopy(l1[column * rows], corner[column], AscendC::DataCopyParams(rows, 1, pitch / kSide - 1, 0));
    }
#endif
}

// From Nz in L1 to L0A, or with `transpose` to L0B.
__aicore__ inline void stage(const AscendC::LocalTensor<half>& l0, const AscendC::LocalTensor<half>& l1, uint16_t rows,
                             uint16_t columns, bool transpose) {
    const uint16_t down = rows / kSide;
    const uint16_t across = columns / kSide;
#if __NPU_ARCH__ == 3510
    AscendC::LoadData(l0, l1,
                      AscendC::LoadData2DParamsV2(0, 0, down, across, down, transpose ? across : down, transpose, 0));
#else
    for (uint32_t row = 0; row < down; ++row) {
        AscendC::LoadData(l0[row * across * kFractal], l1[row * kFractal],
                          AscendC::LoadData2DParams(0, across, down, 0, 0, transpose, 0));
    }
#endif
}

}  // namespace example
