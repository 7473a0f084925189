// The SoftMax family in ND format, as passes over rows in registers.
#pragma once

#include "lib/activation/softmax_job.h"
#include "lib/common/row_registers.h"

#if ASCSIM_ARCH == 3510
#pragma ascsim on_demand softmax_in_registers shares_in_registers softmax_gradient_in_registers

namespace ascsim::lib {

// dst = e^(x - maxima) / sums, or x / sums if `x` holds the exponentials. The statistics lie `stride` apart.
template <bool kExponentiates, typename Group, typename T, typename U>
ASCSIM_REG_CALL void share_out(const Group& g, T* dst, T* from, U* maxima, U* sums, std::uint32_t stride,
                               bool logarithms) {
    typename Group::PerRow factor, sum = g.load(sums, stride);
    const auto most = kExponentiates ? g.load(maxima, stride) : typename Group::PerRow();
    reciprocal(g.v, factor, sum);
    g.along(from, [&](const auto& turn, RowBundle& x) {
        if constexpr (kExponentiates) {
            g.v.exp_of_difference(x, x, most);
        }
        g.v.mul(x, x, factor);
        if (logarithms) {
            decimal_logarithm(g.v, x);
        }
        turn.store(dst, x);
    });
}

template <typename T, typename U>
void softmax_in_registers(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src,
                          const Scratch& scratch, const AscendC::SoftMaxShapeInfo& shape, const SoftmaxJob<T, U>& job) {
    // Narrow exponentials would be rounded twice, so their shares are computed afresh.
    constexpr bool kNarrow = !std::is_same_v<T, float>;
    const bool update = job.update(), packed = job.packed();
    const SoftmaxResult result = job.result;
    RowPasses passes(scratch, shape.srcM, {shape.oriSrcK, shape.srcK}, 3);
    float *const most = passes.array(0), *const total = passes.array(1), *const factor = passes.array(2);
    while (passes.next()) {
        const Part<T> x = passes.matrix(src), y = passes.matrix(dst);
        const Part<U> maxima = passes.per_row(job.maxima, packed), sums = passes.per_row(job.sums, packed);
        passes.over_rows({passes.arrays(), x.read}, [most, from = x.data](const auto& g) {
            g.store(most, g.template reduce<RowOp::Max>(from, [](const auto&, RowBundle&) {}));
        });
        if (update) {
            const Part<U> old = passes.per_row(job.old_maxima, packed), own = passes.per_row(job.own_maxima, packed);
            passes.over_values({passes.arrays(), maxima.written(packed), own.written(packed), old.read}, packed,
                               [=](const ValueGroup& g) {
                                   Bundle<1> values, rescale;
                                   g.take(values, most);
                                   g.load(rescale, old.data);
                                   g.store(own.data, values);
                                   carry_maxima(g.v, values, rescale);
                                   g.store(maxima.data, values);
                                   g.hand_on(most, values);
                                   g.hand_on(factor, rescale);
                               });
        }
        const bool keeps = !kNarrow || result == SoftmaxResult::Exponentials;
        passes.over_rows({y.written(), passes.arrays(), x.read}, [=, to = y.data, from = x.data](const auto& g) {
            const auto shift = g.load(most);
            g.store(total, g.template reduce<RowOp::Add>(from, [&](const auto& turn, RowBundle& e) {
                g.v.exp_of_difference(e, e, shift);
                if (keeps) {
                    turn.store(to, e);
                }
            }));
        });
        if (update) {
            const Part<U> old = passes.per_row(job.old_sums, packed);
            const Part<T> rescales = passes.per_row(job.rescale, packed);
            passes.over_values({passes.arrays(), sums.written(packed), rescales.written(packed), old.read}, packed,
                               [=](const ValueGroup& g) {
                                   Bundle<1> values, carried, rescale;
                                   g.take(values, total);
                                   g.take(rescale, factor);
                                   g.load(carried, old.data);
                                   carry_sums(g.v, values, carried, rescale, result);
                                   g.store(sums.data, values);
                                   g.store(rescales.data, rescale);
                                   if (result != SoftmaxResult::Exponentials) {
                                       g.hand_on(total, values);
                                   }
                               });
        } else if (job.sums != nullptr) {
            passes.over_values({passes.arrays(), sums.written(packed), maxima.written(packed)}, packed,
                               [=](const ValueGroup& g) {
                                   Bundle<1> values[2];
                                   g.take(values[0], most);
                                   g.take(values[1], total);
                                   g.store(maxima.data, values[0]);
                                   g.store(sums.data, values[1]);
                               });
        }
        if (result != SoftmaxResult::Exponentials) {
            passes.over_rows({y.written(), passes.arrays(), x.read}, [=, to = y.data, from = x.data](const auto& g) {
                share_out<kNarrow>(g, to, kNarrow ? from : to, most, total, 1, result == SoftmaxResult::Logarithms);
            });
        }
    }
}

template <typename T, typename U>
void shares_in_registers(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src,
                         const AscendC::LocalTensor<U>& known_sums, const AscendC::LocalTensor<U>& known_maxima,
                         const Scratch& scratch, const AscendC::SoftMaxShapeInfo& shape, bool packed) {
    for (RowPasses passes(scratch, shape.srcM, {shape.srcK, shape.srcK}, 0); passes.next();) {
        const Part<T> x = passes.matrix(src), y = passes.matrix(dst);
        const Part<U> maxima = passes.per_row(&known_maxima, packed), sums = passes.per_row(&known_sums, packed);
        passes.over_rows({y.written(), x.read, maxima.read, sums.read}, [=](const auto& g) {
            share_out<true>(g, y.data, x.data, maxima.data, sums.data, RowPasses::stride<U>(packed), false);
        });
    }
}

// As softmax_gradient.
template <typename T>
void softmax_gradient_in_registers(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& grad,
                                   const AscendC::LocalTensor<T>& src, const Scratch& scratch,
                                   const AscendC::SoftMaxShapeInfo& shape, bool front) {
    for (RowPasses passes(scratch, shape.srcM, {shape.oriSrcK, shape.srcK}, 1); passes.next();) {
        float* const total = passes.array(0);
        const Part<T> slopes = passes.matrix(grad), x = passes.matrix(src);
        const auto times_source = [from = x.data](const RegisterOps& v, const auto& turn, RowBundle& values) {
            RowBundle source;
            turn.load(source, from);
            v.mul(values, values, source);
        };
        passes.over_rows({passes.arrays(), slopes.read, x.read}, [=](const auto& g) {
            g.store(total, g.template reduce<RowOp::Add>(slopes.data, [&](const auto& turn, RowBundle& values) {
                times_source(g.v, turn, values);
            }));
        });
        const Part<T> y = front ? passes.per_row(&dst, false) : passes.matrix(dst);
        if (front) {
            passes.over_values({y.written(), passes.arrays()}, false, [=](const ValueGroup& g) {
                Bundle<1> sums;
                g.take(sums, total);
                g.store(y.data, sums);
            });
            continue;
        }
        passes.over_rows({y.written(), passes.arrays(), slopes.read, x.read}, [=](const auto& g) {
            const auto sums = g.load(total);
            g.along(slopes.data, [&](const auto& turn, RowBundle& values) {
                g.v.sub(values, values, sums);
                times_source(g.v, turn, values);
                turn.store(y.data, values);
            });
        });
    }
}

}  // namespace ascsim::lib
#endif
