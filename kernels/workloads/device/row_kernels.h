// The layers that run on the vector cores alone.
#pragma once

#include "row_stream.h"

namespace ascsim::workloads {

// Adds `update` to the residual stream, and writes the sum's RMS or layer norm. A row that UB cannot hold is read
// twice.
__global__ __vector__ void Norm(GM_ADDR update, GM_ADDR residual, GM_ADDR gains, GM_ADDR out, NormTiling t) {
    InitSocState();
    RowStream stream(t);
    const Matrix updates{update, t.in, t.columns}, residuals{residual, t.in, t.columns}, results{out, t.out, t.columns};
    const RowStream::Floats x = stream.buffer(0), spare = stream.buffer(1), gain = stream.buffer(2);
    const RowStream::Floats squares = stream.numbers(0), means = stream.numbers(1), part = stream.numbers(2);
    const bool fits = t.columns <= t.tile_columns;
    const float share = 1.0F / static_cast<float>(static_cast<int32_t>(t.columns));
    const uint32_t start = GetBlockIdx() * t.tile_rows;
    for (uint32_t row = start; row < t.rows; row += GetBlockNum() * t.tile_rows) {
        const uint32_t rows = least(t.tile_rows, t.rows - row);
        const auto load = [&](uint32_t column) {
            stream.shape(rows, least(t.tile_columns, t.columns - column));
            stream.load(x, updates.at(row, column));
            stream.load(spare, residuals.at(row, column));
            Add(x, x, spare, stream.count());
        };
        Duplicate(squares, 0.0F, rows);
        Duplicate(means, 0.0F, rows);
        for (uint32_t column = 0; column < t.columns; column += t.tile_columns) {
            load(column);
            Mul(spare, x, x, stream.count());
            stream.sum_rows(part, spare);
            Axpy(squares, part, share, rows);
            if (t.centred != 0) {
                Muls(spare, x, -share, stream.count());
                stream.sum_rows(part, spare);
                Add(means, means, part, rows);
            }
        }
        if (t.centred != 0) {
            Mul(part, means, means, rows);
            Sub(squares, squares, part, rows);
        }
        stream.invert_roots(squares, part, t.epsilon);
        for (uint32_t column = 0; column < t.columns; column += t.tile_columns) {
            if (!fits) {
                load(column);
            }
            if (!fits || row == start) {
                stream.load(gain, Matrix{gains, t.in, t.columns}.at(0, column), 1);
            }
            stream.store(residuals.at(row, column), x);
            if (t.centred != 0) {
                stream.add_to_rows(x, means);
            }
            stream.scale_rows(x, squares);
            stream.scale_columns(x, gain);
            stream.store(results.at(row, column), x);
        }
    }
    stream.finish();
}

// Rotates each query and key, after an RMS norm of the head if the model has one, and appends keys and values to the
// cache. A row of `angles` holds a token's cosines and then its sines; `gains` has a row for queries and one for keys.
__global__ __vector__ void Rotary(GM_ADDR in, GM_ADDR angles, GM_ADDR gains, GM_ADDR queries, GM_ADDR keys,
                                  GM_ADDR values, RotaryTiling t) {
    InitSocState();
    RowStream stream(t);
    const uint32_t width = 2 * t.columns, heads = t.heads + 2 * t.kv_heads, tiles = pieces(t.rows, t.tile_rows);
    const RowStream::Floats low = stream.buffer(0), high = stream.buffer(1), cosines = stream.buffer(2),
                            sines = stream.buffer(3), a = stream.buffer(4), b = stream.buffer(5);
    const uint64_t items = uint64_t{t.runs} * tiles * heads;
    const uint64_t first = items * GetBlockIdx() / GetBlockNum(), end = items * (GetBlockIdx() + 1) / GetBlockNum();
    for (uint64_t item = first; item < end; ++item) {
        const uint32_t head = item % heads, row = item / heads % tiles * t.tile_rows;
        const uint64_t run = item / heads / tiles, token = run * t.rows + row;
        const bool is_query = head < t.heads, is_value = head >= t.heads + t.kv_heads;
        const uint32_t rows = least(t.tile_rows, t.rows - row);
        stream.shape(rows, t.columns);
        const uint32_t count = stream.count();
        if (t.rotates != 0 && (head == 0 || item == first)) {
            stream.load(cosines, Matrix{angles, t.in, width}.at(token, 0));
            stream.load(sines, Matrix{angles, t.in, width}.at(token, t.columns));
        }
        const Matrix from = Matrix{in, t.in, uint64_t{heads} * width}.at(token, head * width);
        stream.load(low, from);
        stream.load(high, from.at(0, t.columns));
        if (t.normalises != 0 && !is_value) {
            const RowStream::Floats factors = stream.numbers(0);
            Mul(a, low, low, count);
            MulAddDst(a, high, high, count);
            stream.sum_rows(factors, a);
            Muls(factors, factors, 1.0F / static_cast<float>(static_cast<int32_t>(width)), rows);
            stream.invert_roots(factors, stream.numbers(1), t.epsilon);
            for (uint32_t side = 0; side < 2; ++side) {
                stream.load(a, Matrix{gains, t.in, width}.at(is_query ? 0 : 1, side * t.columns), 1);
                stream.scale_rows(side == 0 ? low : high, factors);
                stream.scale_columns(side == 0 ? low : high, a);
            }
        }
        if (t.rotates != 0 && !is_value) {
            Mul(a, high, sines, count);
            Mul(b, low, sines, count);
            Mul(low, low, cosines, count);
            Mul(high, high, cosines, count);
            Sub(low, low, a, count);
            Add(high, high, b, count);
        }
        const uint64_t cached = t.cache_start + run * t.cache_run + (head - t.heads) % t.kv_heads * t.cache_head;
        const Matrix to = is_query ? Matrix{queries, t.out, uint64_t{t.heads} * width}.at(token, head * width)
                                   : Matrix{is_value ? values : keys, t.out, t.cache_row}.at(row, cached);
        stream.store(to, low);
        stream.store(to.at(0, t.columns), high);
    }
    stream.finish();
}

// Deals the tiles of a matrix to the blocks.
template <typename Work>
__aicore__ inline void for_each_tile(RowStream& stream, const RowTiling& t, const Work& work) {
    const uint32_t across = pieces(t.columns, t.tile_columns);
    const uint64_t tiles = uint64_t{across} * pieces(t.rows, t.tile_rows);
    for (uint64_t tile = GetBlockIdx(); tile < tiles; tile += GetBlockNum()) {
        const uint32_t row = tile / across * t.tile_rows, column = tile % across * t.tile_columns;
        const uint32_t rows = least(t.tile_rows, t.rows - row);
        stream.shape(rows, least(t.tile_columns, t.columns - column));
        work(row, column, rows);
    }
    stream.finish();
}

// SiLU, or GELU in its tanh form, both as x / (1 + exp(-y)). If it is gated, it then multiplies `ups`.
__global__ __vector__ void Activation(GM_ADDR in, GM_ADDR ups, GM_ADDR out, ActivationTiling t) {
    InitSocState();
    RowStream stream(t);
    const Matrix inputs{in, t.in, t.columns}, factors{ups, t.in, t.columns}, results{out, t.out, t.columns};
    const RowStream::Floats x = stream.buffer(0), y = stream.buffer(1), up = stream.buffer(2);
    for_each_tile(stream, t, [&](uint32_t row, uint32_t column, uint32_t /*rows*/) {
        constexpr float kLinear = -1.5957691F, kCubic = kLinear * 0.044715F;
        const uint32_t count = stream.count();
        stream.load(x, inputs.at(row, column));
        if (t.gelu != 0) {
            Mul(y, x, x, count);
            Muls(y, y, kCubic, count);
            Adds(y, y, kLinear, count);
            Mul(y, y, x, count);
        } else {
            Muls(y, x, -1.0F, count);
        }
        Exp(y, y, count);
        Adds(y, y, 1.0F, count);
        Div(x, x, y, count);
        if (t.gated != 0) {
            stream.load(up, factors.at(row, column));
            Mul(x, x, up, count);
        }
        stream.store(results.at(row, column), x);
    });
}

// Looks up embeddings, sends tokens to their experts, and sums what those return.
__global__ __vector__ void GatherRows(GM_ADDR in, GM_ADDR sources, GM_ADDR weights, GM_ADDR out, GatherTiling t) {
    InitSocState();
    RowStream stream(t);
    const Matrix inputs{in, t.in, t.columns}, results{out, t.out, t.columns};
    const RowStream::Floats sum = stream.buffer(0), term = stream.buffer(1);
    for_each_tile(stream, t, [&](uint32_t row, uint32_t column, uint32_t rows) {
        if (t.terms == 0) {
            stream.load(sum, inputs.at(row, column));
        } else if (t.terms > 1) {
            Duplicate(sum, 0.0F, stream.count());
        }
        for (uint32_t i = 0; i < rows * t.terms; ++i) {
            const uint64_t entry = uint64_t{row} * t.terms + i;
            const RowStream::Floats to = sum[i / t.terms * t.tile_columns];
            stream.load(t.terms == 1 ? to : term, inputs.at(global<uint32_t>(sources).GetValue(entry), column), 1);
            if (t.terms > 1) {
                Axpy(to, term, global<float>(weights).GetValue(entry), least(t.tile_columns, t.columns - column));
            }
        }
        stream.store(results.at(row, column), sum);
    });
}

}  // namespace ascsim::workloads
