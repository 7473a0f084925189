// Flash attention over a KV cache. A cube core makes both products of a step, and its vector cores keep a running
// softmax of their shares of the rows. They meet in two slots of a workspace in GM.
#pragma once

#include "cube.h"

namespace ascsim::workloads {

// Cross-core flags. None says "free": a slot is refilled only after the other side has answered something that it
// sent after reading that slot.
constexpr uint16_t kScoresReady = 0, kWeightsReady = 1, kPartialReady = 2;

// One block of keys for one tile of queries. Both kinds of core walk the same steps.
struct AttentionStep {
    __aicore__ AttentionStep(const AttentionTiling& t, uint32_t block) { begin(t, block); }

    __aicore__ void advance(const AttentionTiling& t) {
        slot ^= 1;
        if (last) {
            begin(t, item + GetBlockNum());
        } else {
            key += keys;
            first = false;
            measure(t);
        }
    }

    uint64_t query = 0, cache = 0;  // where the tile's queries and its head's cache begin
    uint32_t item = 0, slot = 0, rows = 0, key = 0, keys = 0, end = 0;
    uint32_t position = 0, last_position = 0;  // of its first and last query
    bool exists = false, first = false, last = false;

private:
    // A sequence's longest tiles come first, which evens out the cores' loads.
    __aicore__ void begin(const AttentionTiling& t, uint32_t number) {
        const uint32_t tiles = pieces(t.queries, t.rows), head = number % t.heads;
        const uint64_t sequence = number / t.heads / tiles;
        const uint32_t row = (tiles - 1 - number / t.heads % tiles) * t.rows;
        item = number;
        exists = sequence < t.sequences;
        rows = least(t.rows, t.queries - row);
        query = sequence * t.sequence_stride + uint64_t{head} * t.head_stride + uint64_t{row} * t.query_pitch;
        cache = (sequence * t.heads + head) / t.heads_per_cache * t.capacity * t.dimension;
        position = t.causal != 0 ? row : t.keys - 1;
        last_position = t.causal != 0 ? row + rows - 1 : position;
        key = t.window != 0 && position >= t.window ? (position + 1 - t.window) / kLanes * kLanes : 0;
        end = whole(last_position + 1, kLanes);
        first = true;
        measure(t);
    }

    __aicore__ void measure(const AttentionTiling& t) {
        keys = least(t.block, end - key);
        last = key + keys == end;
    }
};

template <typename T>
struct AttentionSlot {
    __aicore__ AttentionSlot(GM_ADDR workspace, const AttentionTiling& t, const AttentionStep& step) {
        GM_ADDR start = workspace + step.slot * t.slot_bytes();
        scores = global<float>(start);
        partial = global<float>(start, t.rows * t.block);
        weights = global<T>(start, 2 * t.rows * (t.block + t.dimension));
    }

    GlobalTensor<float> scores, partial;
    GlobalTensor<T> weights;
};

// Calls `ahead` for each step and `behind` for the step before, so that the two kinds of core work side by side.
template <typename Ahead, typename Behind>
__aicore__ inline void walk(const AttentionTiling& t, uint32_t block, const Ahead& ahead, const Behind& behind) {
    AttentionStep step(t, block);
    ahead(step);
    while (step.exists) {
        const AttentionStep before = step;
        step.advance(t);
        if (step.exists) {
            ahead(step);
        }
        behind(before);
    }
}

// out (m x n) = left (m x k) times `right`, whose rows are keys: k of them if `values`, else n.
template <typename T>
__aicore__ inline void multiply_rows(CubePipeline<T>& cube, const CubeTile& tile, const GlobalTensor<float>& out,
                                     const GlobalTensor<T>& left, uint32_t left_pitch, const GlobalTensor<T>& right,
                                     uint32_t m, uint32_t n, uint32_t k, bool values) {
    for (uint32_t column = 0; column < n; column += tile.n) {
        const uint32_t columns = least(tile.n, n - column);
        for (uint32_t done = 0; done < k; done += tile.chunk) {
            const uint32_t depth = least(tile.chunk, k - done);
            cube.fetch(tile.right_offset + columns * depth, [&](const LocalTensor<T>& slot) {
                fetch_rows(slot, left[done], m, depth, left_pitch, m);
                if (values) {
                    fetch_rows(slot[tile.right_offset], right[done * n + column], depth, columns, n, depth);
                } else {
                    fetch_rows(slot[tile.right_offset], right[column * k + done], columns, depth, k, columns);
                }
            });
            LoadData3DParamsV2<T> transposed = feature_map<T>(1, depth, columns, true);
            cube.multiply(tile, m, columns, depth, done == 0, feature_map<T>(1, m, depth),
                          values ? &transposed : nullptr);
        }
        cube.write(out[column], m, columns, n);
    }
}

template <typename T>
class RunningSoftmax {
public:
    __aicore__ RunningSoftmax(GM_ADDR mask, GM_ADDR out, const AttentionTiling& t)
        : t_(t), mask_(global<float>(mask)), out_(global<T>(out)) {
        uint32_t used = 0;
        const auto take = [&](uint32_t floats) {
            used += floats;
            return LocalTensor<float>(TPosition::VECCALC, (used - floats) * sizeof(float), floats);
        };
        inputs_ = take(2 * t.strip * t.block);
        masks_ = take(t.strip * t.mask_columns);
        narrow_ = take(t.strip * t.block / 2).template ReinterpretCast<T>();
        result_ = take(t.share * t.dimension);
        folded_ = take(t.strip * t.block / kBlockLanes);
        spread_ = take(t.share * kBlockLanes);
        peaks_ = take(2 * t.share);
        totals_ = take(2 * t.share);
        decays_ = take(2 * t.share);
        set_free<HardEvent::V_MTE2>(kMaskFree + 1);
        set_free<HardEvent::MTE3_V>(1);
    }

    __aicore__ void finish() {
        wait_free<HardEvent::V_MTE2>(kMaskFree + 1);
        wait_free<HardEvent::MTE3_V>(1);
    }

    // Turns a step's scores into weights, and moves each row's peak and total on.
    __aicore__ void weigh(const AttentionStep& step, const AttentionSlot<T>& slot) {
        const Share share = share_of(step);
        const uint32_t now = step.slot * t_.share, before = t_.share - now, keys = step.keys;
        const Share masked = masked_columns(step);
        CrossCoreWaitFlag<2, PIPE_MTE2>(kScoresReady);
        for (uint32_t row = 0; row < share.count; row += t_.strip) {
            const uint32_t rows = least(t_.strip, share.count - row), count = rows * keys;
            const LocalTensor<float> scores = take_input();
            DataCopy(scores, slot.scores[(share.first + row) * keys], count);
            if (masked.count != 0) {
                const uint32_t column = t_.mask_origin + step.key + masked.first - step.position;
                WaitFlag<HardEvent::V_MTE2>(kMaskFree);
                DataCopyPad(masks_, mask_[uint64_t{share.first + row} * t_.mask_pitch + column],
                            DataCopyExtParams(rows, masked.count * 4, (t_.mask_pitch - masked.count) * 4, 0, 0),
                            DataCopyPadExtParams<float>());
            }
            order<HardEvent::MTE2_V>(input_);
            Muls(scores, scores, t_.scale, count);
            const uint32_t pitch = keys / kBlockLanes;
            for (uint32_t column = 0; column < masked.count; column += kLanes) {
                Add(scores[masked.first + column], scores[masked.first + column], masks_[column], kLanes, rows,
                    BinaryRepeatParams(1, 1, 1, pitch, pitch, masked.count / kBlockLanes));
            }
            if (masked.count != 0) {
                SetFlag<HardEvent::V_MTE2>(kMaskFree);
            }
            const LocalTensor<float> peaks = peaks_[now + row];
            BlockReduceMax(folded_, scores, count / kLanes, kLanes, 1, 1, kBlockLanes);
            WholeReduceMax(peaks, folded_, pitch, rows, 1, 1, keys / kLanes, ReduceOrder::ORDER_ONLY_VALUE);
            if (!step.first) {
                Max(peaks, peaks, peaks_[before + row], rows);
            }
            subtract(scores, peaks, rows, keys);
            Exp(scores, scores, count);
            BlockReduceSum(folded_, scores, count / kLanes, kLanes, 1, 1, kBlockLanes);
            WholeReduceSum(totals_[now + row], folded_, pitch, rows, 1, 1, keys / kLanes);
            store(slot.weights[(share.first + row) * keys], scores, 1, count, count);
            free_input();
        }
        if (share.count == 0) {
            order<HardEvent::MTE2_MTE3>(0);
        }
        CrossCoreSetFlag<2, PIPE_MTE3>(kWeightsReady);
        if (share.count != 0 && !step.first) {
            const LocalTensor<float> decays = decays_[now], old = peaks_[before];
            Sub(decays, old, peaks_[now], share.count);
            Exp(decays, decays, share.count);
            Mul(old, decays, totals_[before], share.count);
            Add(totals_[now], totals_[now], old, share.count);
        }
    }

    // Adds a step's weighted values to the result, and writes that out after a tile's last step.
    __aicore__ void accumulate(const AttentionStep& step, const AttentionSlot<T>& slot) {
        const Share share = share_of(step);
        const uint32_t width = t_.dimension, pitch = width / kBlockLanes, now = step.slot * t_.share;
        const uint32_t strip = t_.strip * t_.block / width / kBlockLanes * kBlockLanes;
        const BinaryRepeatParams by_row(1, 1, 0, pitch, pitch, 1);
        CrossCoreWaitFlag<2, PIPE_MTE2>(kPartialReady);
        for (uint32_t row = 0; row < share.count; row += strip) {
            const uint32_t rows = least(strip, share.count - row), count = rows * width;
            const LocalTensor<float> partial = take_input(), result = result_[row * width];
            DataCopy(partial, slot.partial[(share.first + row) * width], count);
            order<HardEvent::MTE2_V>(input_);
            if (step.first) {
                Adds(result, partial, 0.0F, count);
            } else {
                spread(decays_[now + row], rows);
                for (uint32_t column = 0; column < width; column += kLanes) {
                    Mul(result[column], result[column], spread_, least(kLanes, width - column), rows, by_row);
                }
                Add(result, result, partial, count);
            }
            free_input();
            if (step.last) {
                spread(totals_[now + row], rows);
                for (uint32_t column = 0; column < width; column += kLanes) {
                    Div(result[column], result[column], spread_, least(kLanes, width - column), rows, by_row);
                }
                store(out_[step.query + uint64_t{share.first + row} * t_.query_pitch], result, rows, width,
                      t_.query_pitch);
            }
        }
    }

private:
    static constexpr int32_t kMaskFree = 2;  // the event after those of the two inputs

    struct Share {
        uint32_t first, count;
    };

    __aicore__ Share share_of(const AttentionStep& step) const {
        const uint32_t each = whole(pieces(step.rows, GetSubBlockNum()), kBlockLanes);
        const uint32_t first = least(GetSubBlockIdx() * each, step.rows);
        return {first, least(each, step.rows - first)};
    }

    // The columns in which some query lies before its key, or a whole window after it.
    __aicore__ Share masked_columns(const AttentionStep& step) const {
        const uint32_t end = step.key + step.keys, future = (step.position + 1) / kLanes * kLanes;
        const bool has_past = t_.window != 0 && step.key + t_.window <= step.last_position;
        if (has_past) {
            const uint32_t past = whole(step.last_position + 1 - t_.window, kLanes);
            return {0, (future < end ? end : least(past, end)) - step.key};
        }
        const uint32_t first = future > step.key ? least(future, end) : step.key;
        return {first - step.key, end - first};
    }

    __aicore__ LocalTensor<float> take_input() {
        WaitFlag<HardEvent::V_MTE2>(input_);
        return inputs_[input_ * t_.strip * t_.block];
    }

    __aicore__ void free_input() {
        SetFlag<HardEvent::V_MTE2>(input_);
        input_ ^= 1;
    }

    // Gives each row's number a block of its own.
    __aicore__ void spread(const LocalTensor<float>& numbers, uint32_t rows) {
        Brcb(spread_, numbers, pieces(rows, kBlockLanes), BrcbRepeatParams(1, kBlockLanes));
    }

    __aicore__ void subtract(const LocalTensor<float>& scores, const LocalTensor<float>& peaks, uint32_t rows,
                             uint32_t keys) {
        spread(peaks, rows);
        if (keys == kLanes * kBlockLanes) {
            // Spread once more, each repeat of such a row has a block of its own.
            Brcb(folded_, spread_, rows, BrcbRepeatParams(1, kBlockLanes));
            Sub(scores, scores, folded_, kLanes, rows * kBlockLanes,
                BinaryRepeatParams(1, 1, 0, kBlockLanes, kBlockLanes, 1));
            return;
        }
        const uint32_t pitch = keys / kBlockLanes;
        for (uint32_t column = 0; column < keys; column += kLanes) {
            Sub(scores[column], scores[column], spread_, kLanes, rows, BinaryRepeatParams(1, 1, 0, pitch, pitch, 1));
        }
    }

    __aicore__ void store(const GlobalTensor<T>& to, const LocalTensor<float>& from, uint32_t rows, uint32_t columns,
                          uint32_t pitch) {
        WaitFlag<HardEvent::MTE3_V>(0);
        Cast(narrow_, from, RoundMode::CAST_RINT, rows * columns);
        order<HardEvent::V_MTE3>(0);
        DataCopyPad(to, narrow_, DataCopyExtParams(rows, columns * sizeof(T), 0, (pitch - columns) * sizeof(T), 0));
        SetFlag<HardEvent::MTE3_V>(0);
    }

    const AttentionTiling& t_;
    const GlobalTensor<float> mask_;
    const GlobalTensor<T> out_;
    LocalTensor<float> inputs_, masks_, result_, folded_, spread_, peaks_, totals_, decays_;
    LocalTensor<T> narrow_;
    int32_t input_ = 0;
};

template <typename T>
__global__ __mix__(1, 2) void Attention(GM_ADDR queries, GM_ADDR keys, GM_ADDR values, GM_ADDR mask, GM_ADDR out,
                                        GM_ADDR workspaces, AttentionTiling t) {
    InitSocState();
    const uint32_t block = block_idx;
    GM_ADDR workspace = workspaces + block * 2 * t.slot_bytes();
    if ASCEND_IS_AIC {
        CubePipeline<T> cube(t.slots);
        const auto cached = [&](GM_ADDR cache, const AttentionStep& step) {
            return global<T>(cache, step.cache + uint64_t{step.key} * t.dimension);
        };
        walk(
            t, block,
            [&](const AttentionStep& step) {
                multiply_rows(cube, t.scores, AttentionSlot<T>(workspace, t, step).scores,
                              global<T>(queries, step.query), t.query_pitch, cached(keys, step), step.rows, step.keys,
                              t.dimension, false);
                CrossCoreSetFlag<2, PIPE_FIX>(kScoresReady);
            },
            [&](const AttentionStep& step) {
                const AttentionSlot<T> slot(workspace, t, step);
                CrossCoreWaitFlag<2, PIPE_MTE2>(kWeightsReady);
                multiply_rows(cube, t.values, slot.partial, slot.weights, step.keys, cached(values, step), step.rows,
                              t.dimension, step.keys, true);
                CrossCoreSetFlag<2, PIPE_FIX>(kPartialReady);
            });
        cube.finish();
    }
    if ASCEND_IS_AIV {
        RunningSoftmax<T> softmax(mask, out, t);
        walk(
            t, block, [&](const AttentionStep& step) { softmax.weigh(step, {workspace, t, step}); },
            [&](const AttentionStep& step) { softmax.accumulate(step, {workspace, t, step}); });
        softmax.finish();
    }
    PipeBarrier<PIPE_ALL>();
}

}  // namespace ascsim::workloads
