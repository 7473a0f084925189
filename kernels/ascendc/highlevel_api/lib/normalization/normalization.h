// Normalises the rows of a matrix, on tensors or in registers. It computes in float.
#pragma once

#include "lib/common/row_registers.h"
#include "lib/normalization/moments.h"

#pragma ascsim on_demand Normalization normalize_rows

namespace ascsim::lib {

// y = (x - mean) / sqrt(variance + epsilon) * gamma + beta. Null parts are left out; without a mean it is RmsNorm.
template <typename T, typename Weight, typename Statistic>
struct Normalization {
    const char* call;
    api::OverlapRules rules;  // for dst and src; the other operands share nothing
    std::uint32_t rows, width, pitch;
    float epsilon;
    const AscendC::LocalTensor<Weight>* gamma = nullptr;
    const AscendC::LocalTensor<Weight>* beta = nullptr;
    const AscendC::LocalTensor<Statistic>* mean = nullptr;
    const AscendC::LocalTensor<Statistic>* variance = nullptr;
    const AscendC::LocalTensor<Statistic>* rstd = nullptr;
};

#if ASCSIM_ARCH == 3510

// Leaves the means in the first array, and the reciprocal deviations in the second.
template <bool kKnown, typename T, typename Weight, typename Statistic>
void find_moments(const RowPasses& passes, const Part<T>& x, const Normalization<T, Weight, Statistic>& job) {
    float *const centres = passes.array(0), *const scales = passes.array(1);
    const Part<Statistic> mean = passes.per_row(job.mean), variance = passes.per_row(job.variance),
                          rstd = passes.per_row(job.rstd);
    const auto finish = [scales, epsilon = job.epsilon, shown = rstd.data](const auto& g, auto& values) {
        std::remove_reference_t<decltype(values)> spare;
        inverse_root(g.v, values, epsilon, spare);
        g.store(scales, values);
        if (shown != nullptr) {
            g.store(shown, values);
        }
    };
    if constexpr (kKnown) {
        passes.over_rows({passes.arrays(), rstd.written(true), mean.read_anywhere(), variance.read_anywhere()},
                         [=](const auto& g) {
                             auto values = g.load(variance.data);
                             g.store(centres, g.load(mean.data));
                             finish(g, values);
                         });
        return;
    }
    const float share = 1.0F / static_cast<float>(job.width);
    const bool centred = job.mean != nullptr;
    if (centred) {
        passes.over_rows({passes.arrays(), mean.written(true), x.read}, [=](const auto& g) {
            auto values = g.template reduce<RowOp::Add>(x.data, [](const auto&, RowBundle&) {});
            g.v.muls(values, values, share);
            g.store(centres, values);
            g.store(mean.data, values);
        });
    }
    passes.over_rows({passes.arrays(), variance.written(true), rstd.written(true), x.read}, [=](const auto& g) {
        const auto centre = centred ? g.load(centres) : decltype(g.load(centres))();
        auto values = g.template reduce<RowOp::Add>(x.data, [&](const auto&, RowBundle& part) {
            if (centred) {
                g.v.sub(part, part, centre);
            }
            g.v.mul(part, part, part);
        });
        g.v.muls(values, values, share);
        if (variance.data != nullptr) {
            g.store(variance.data, values);
        }
        finish(g, values);
    });
}

template <bool kKnown, typename T, typename Weight, typename Statistic>
void normalize_in_batches(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src,
                          const Scratch& scratch, const Normalization<T, Weight, Statistic>& job) {
    RowPasses passes(scratch, job.rows, {job.width, job.pitch}, 2);
    const Part<Weight> gamma = passes.per_column(job.gamma), beta = passes.per_column(job.beta);
    float *const centres = passes.array(0), *const scales = passes.array(1);
    const bool centred = job.mean != nullptr;
    while (passes.next()) {
        const Part<T> x = passes.matrix(src), y = passes.matrix(dst);
        find_moments<kKnown>(passes, x, job);
        passes.over_rows({y.written(), passes.arrays(), x.read, gamma.read, beta.read}, [=](const auto& g) {
            const auto scale = g.load(scales);
            const auto centre = centred ? g.load(centres) : decltype(g.load(centres))();
            g.along(x.data, [&](const auto& turn, RowBundle& part) {
                if (centred) {
                    g.v.sub(part, part, centre);
                }
                g.v.mul(part, part, scale);
                if (gamma.data != nullptr) {
                    g.template by_column<RowOp::Mul>(turn, part, gamma.data);
                }
                if (beta.data != nullptr) {
                    g.template by_column<RowOp::Add>(turn, part, beta.data);
                }
                turn.store(y.data, part);
            });
        });
    }
}

#else

template <bool kKnown, typename T, typename Weight, typename Statistic>
void normalize_in_batches(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src, Scratch scratch,
                          const Normalization<T, Weight, Statistic>& job) {
    constexpr bool kWiden = !std::is_same_v<T, float>;
    const Floats gamma = job.gamma == nullptr ? Floats() : float_row(scratch, *job.gamma, job.width);
    const Floats beta = job.beta == nullptr ? Floats() : float_row(scratch, *job.beta, job.width);
    RowBatch batch(scratch, job.rows, {job.pitch, (kKnown ? 0 : 1) + kWiden, kKnown ? 3 : 0});
    const Floats work = kKnown ? batch.take_values(scratch) : batch.take_matrix(scratch);
    const Floats spare = batch.take_matrix(scratch, kWiden);
    const bool centred = job.mean != nullptr;
    while (batch.next()) {
        const Floats x = batch.all().widen(src[batch.offset()], spare);
        const Floats y = FloatOps::result_for(dst[batch.offset()], spare);
        if constexpr (kKnown) {
            batch.load(work, *job.mean, true);
            batch.by_row<RowOp::Sub>(y, x, work);
            batch.load(work, *job.variance, true);
        }
        const Floats& values = kKnown    ? work
                               : centred ? centre_rows(batch, y, x, work, job.width, *job.mean)
                                         : mean_squares(batch, x, work, job.width);
        if (!kKnown && job.variance != nullptr) {
            batch.store(*job.variance, values, true);
        }
        batch.inverse_root(values, job.epsilon);
        if (job.rstd != nullptr) {
            batch.store(*job.rstd, values, true);
        }
        batch.by_row<RowOp::Mul>(y, centred ? y : x, values);
        if (job.gamma != nullptr) {
            batch.by_column<RowOp::Mul>(y, y, gamma, job.width);
        }
        if (job.beta != nullptr) {
            batch.by_column<RowOp::Add>(y, y, beta, job.width);
        }
        batch.all().narrow(dst[batch.offset()], y);
    }
}

#endif

// With kKnown, the mean and the variance are given.
template <typename T, typename Weight, typename Statistic, bool kKnown = false>
void normalize_rows(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src, const TmpBytes& tmp,
                    const Normalization<T, Weight, Statistic>& job) {
    static_assert(kIsReal<T> || std::is_same_v<T, bfloat16_t>,
                  "[unsupported] the norms take half, bfloat16_t or float; Cast the tensor first");
    check_row_shape(job.call, job.width, job.pitch, sizeof(T));
    const std::uint32_t count = job.rows * job.pitch;
    // Programs that go row by row put each row's statistics anywhere.
    const auto statistic = [&](const char* name, const auto* tensor) {
        return (kKnown ? as_source(name, tensor, job.rows) : as_result(name, tensor, job.rows)).apart().unaligned();
    };
    check_call(job.call, job.rules,
               {as_result("dst", dst, count), statistic("the mean", job.mean), statistic("the variance", job.variance),
                as_result("rstd", job.rstd, job.rows).apart().unaligned(), as_source("src", src, count),
                as_source("gamma", job.gamma, job.width).apart(), as_source("beta", job.beta, job.width).apart(),
                as_temporary(tmp)});
    normalize_in_batches<kKnown>(dst, src, {job.call, tmp}, job);
}

}  // namespace ascsim::lib
