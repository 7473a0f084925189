// The older frame for element-wise operators: the operator gives three stages, and the frame runs them over queues.
#pragma once

#include "kernel_basic_intf.h"

namespace AscendC {

class ElemwiseOpBase {
public:
    void Init(std::int32_t tiles, std::int32_t in_bytes, std::int32_t scratch_bytes, std::int32_t out_bytes) {
        SetStagePieces(tiles, 0);
        pipe.InitBuffer(inQueue, kDepth, in_bytes);
        pipe.InitBuffer(outQueue, kDepth, out_bytes);
        pipe.InitBuffer(tbuf, scratch_bytes);
    }
    void SetStagePieces(std::int32_t tiles, std::int32_t first) {
        end_tile_ = tiles;
        first_tile_ = first;
    }

protected:
    static constexpr std::uint8_t kDepth = 2;

    TPipe pipe;
    TBuf<TPosition::LCM> tbuf;
    TQue<TPosition::VECIN, kDepth> inQueue;
    TQue<TPosition::VECOUT, kDepth> outQueue;
    std::int32_t first_tile_ = 0;
    std::int32_t end_tile_ = 0;
};

// `Op` derives from ElemwiseOpBase, and has DType, MyCopyIn, MyCompute and MyCopyOut.
template <typename Op>
class ElemwiseFrame : public Op {
public:
    void Process() {
        using T = typename Op::DType;
        for (std::int32_t tile = this->first_tile_; tile < this->end_tile_; ++tile) {
            LocalTensor<T> in = this->inQueue.template AllocTensor<T>();
            this->MyCopyIn(tile, in);
            this->inQueue.EnQue(in);

            in = this->inQueue.template DeQue<T>();
            LocalTensor<T> out = this->outQueue.template AllocTensor<T>();
            this->MyCompute(tile, in, out);
            this->outQueue.EnQue(out);
            this->inQueue.FreeTensor(in);

            out = this->outQueue.template DeQue<T>();
            this->MyCopyOut(tile, out);
            this->outQueue.FreeTensor(out);
        }
    }
};

}  // namespace AscendC
