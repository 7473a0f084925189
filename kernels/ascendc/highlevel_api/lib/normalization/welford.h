// Welford's running mean and variance: each lane takes a sample per update, and the lanes are merged at the end.
#pragma once

#include "lib/common/rows.h"

#pragma ascsim on_demand Welford* WFUPDATE_DEFAULT_CFG WFFINALIZE_DEFAULT_CFG

namespace AscendC {

struct WelfordUpdateConfig {
    constexpr WelfordUpdateConfig(bool in_place = false) : isInplace(in_place) {}

    bool isInplace = false;
};
inline constexpr WelfordUpdateConfig WFUPDATE_DEFAULT_CFG{};
struct WelfordUpdateParam {
    std::uint32_t rnLength = 0, abLength = 0, abComputeLength = 0;
    float nRec = 0;
};

struct WelfordFinalizeConfig {
    constexpr WelfordFinalizeConfig(bool corrects = false) : isCorrection(corrects) {}

    bool isCorrection = false;
};
inline constexpr WelfordFinalizeConfig WFFINALIZE_DEFAULT_CFG{};
struct WelfordFinalizePara {
    std::uint32_t rnLength = 0, abLength = 0;
    std::uint32_t headCount = 0, headCountLength = 0, tailCount = 0, tailCountLength = 0;
    float abRec = 0, rRec = 0, rRecWithCorrection = 0;
};

}  // namespace AscendC

namespace ascsim::lib {

// `counts` may be null; then the parameters say how many samples each lane had.
inline void merge_lanes(const Floats& mean, const Floats& variance, const Floats& means, const Floats& squares,
                        const AscendC::LocalTensor<std::int32_t>* counts, const TmpBytes& tmp,
                        const AscendC::WelfordFinalizePara& para, bool corrected) {
    const std::uint32_t width = para.abLength, pitch = pad_to(width, kBlockFloats);
    check_row_shape("WelfordFinalize", width, pitch, sizeof(float));
    check_call("WelfordFinalize", kAllApart,
               {as_result("outputMean", mean, 1), as_result("outputVariance", variance, 1),
                as_source("inputMean", means, width), as_source("inputVariance", squares, width),
                as_source("counts", counts, width), as_temporary(tmp)});
    check_limits("WelfordFinalize", {{"abLength", width, kBlockFloats}});
    if (counts == nullptr) {
        check_limits("WelfordFinalize", {{"headCountLength + tailCountLength",
                                          para.headCountLength + para.tailCountLength, 1, width, width},
                                         {"tailCountLength with a tailCount of 0",
                                          para.tailCount == 0 && !kRegisterBased ? para.tailCountLength : 0, 1, 0, 0}});
    }
    Scratch scratch("WelfordFinalize", tmp);
    const RowStatistic total(scratch, 1);
    const Floats weights = scratch.take(pitch), work = scratch.take(pitch);
    const FloatOps v{width};
    const bool even = counts == nullptr && (para.tailCount == 0 || para.tailCountLength == 0);
    if (counts != nullptr) {
        v.widen(*counts, weights);
    } else if (even) {
        v.fill(weights, static_cast<float>(para.rnLength));
    } else {
        v.fill(weights, static_cast<float>(para.tailCount));
        FloatOps{smaller(width, para.headCountLength)}.fill(weights, static_cast<float>(para.headCount));
    }
    if (!even) {
        v.mul(work, means, weights);
    }
    const Floats& centre = total.reduce<RowOp::Add>(even ? means : work, 1, width, pitch);
    FloatOps{kBlockFloats}.muls(centre, centre, even ? para.abRec : para.rRec);
    combine_rows<RowOp::Sub>(RowOperand::matrix(work, pitch), RowOperand::matrix(means, pitch),
                             RowOperand::per_row(centre), 1, width);
    v.mul(work, work, work);
    v.mul(work, work, weights);
    v.add(work, work, squares);
    FloatOps{1}.muls(mean, centre, 1.0F);
    FloatOps{1}.muls(variance, total.reduce<RowOp::Add>(work, 1, width, pitch),
                     corrected ? para.rRecWithCorrection : para.rRec);
}

}  // namespace ascsim::lib

namespace AscendC {

// The "variances" are sums of squared deviations until WelfordFinalize divides them.
template <typename T, typename U, bool isReuseSource = false, const WelfordUpdateConfig& config = WFUPDATE_DEFAULT_CFG>
void WelfordUpdate(const LocalTensor<U>& mean, const LocalTensor<U>& variance, const LocalTensor<U>& old_mean,
                   const LocalTensor<U>& old_variance, const LocalTensor<T>& src, const LocalTensor<std::uint8_t>& tmp,
                   const WelfordUpdateParam& para) {
    using namespace ascsim::lib;
    static_assert(std::is_same_v<U, float>, "[unsupported] WelfordUpdate keeps its means and variances in float");
    const std::uint32_t count = para.abComputeLength;
    // The page forbids all overlap, but running statistics are meant to be updated in place.
    check_call("WelfordUpdate", kInPlaceAllowed,
               {as_result("outputMean", mean, count), as_result("outputVariance", variance, count),
                as_source("inputMean", old_mean, count), as_source("inputVariance", old_variance, count),
                as_source("inputX", src, count).apart(), as_temporary(tmp)});
    check_limits("WelfordUpdate", {{"rnLength", para.rnLength, 1, 1, 1},
                                   {"abLength", para.abLength, 32 / sizeof(T)},
                                   {"abComputeLength", count, 1, 1}});
    if constexpr (config.isInplace) {
        FloatOps{para.abLength}.muls(mean, old_mean, 1.0F);
        FloatOps{para.abLength}.muls(variance, old_variance, 1.0F);
    }
    Scratch scratch("WelfordUpdate", tmp);
    const std::uint32_t step = smaller(pad_to(count, 16), scratch.fit(2 * sizeof(float), 16));
    const Floats before = scratch.take(step), after = scratch.take(step);
    for (std::uint32_t done = 0; done < count; done += step) {
        const FloatOps v{smaller(step, count - done)};
        v.sub(before, v.widen(src[done], before), old_mean[done]);
        v.muls(after, before, para.nRec);
        v.add(mean[done], old_mean[done], after);
        v.sub(after, v.widen(src[done], after), mean[done]);
        v.mul(after, after, before);
        v.add(variance[done], old_variance[done], after);
    }
}

template <typename T, typename U, bool isReuseSource = false, const WelfordUpdateConfig& config = WFUPDATE_DEFAULT_CFG>
void WelfordUpdate(const LocalTensor<U>& mean, const LocalTensor<U>& variance, const LocalTensor<U>& old_mean,
                   const LocalTensor<U>& old_variance, const LocalTensor<T>& src, const WelfordUpdateParam& para) {
    WelfordUpdate<T, U, isReuseSource, config>(mean, variance, old_mean, old_variance, src, ascsim::lib::stack_bytes(),
                                               para);
}

#define ASCSIM_WELFORD_FINALIZE(counts, tmp, ...)                                                         \
    template <bool isReuseSource = false, const WelfordFinalizeConfig& config = WFFINALIZE_DEFAULT_CFG>   \
    void WelfordFinalize(const LocalTensor<float>& mean, const LocalTensor<float>& variance,              \
                         const LocalTensor<float>& means, const LocalTensor<float>& squares,              \
                         __VA_ARGS__ const WelfordFinalizePara& para) {                                   \
        ascsim::lib::merge_lanes(mean, variance, means, squares, counts, tmp, para, config.isCorrection); \
    }
ASCSIM_WELFORD_FINALIZE(nullptr, ascsim::lib::stack_bytes(), )
ASCSIM_WELFORD_FINALIZE(nullptr, tmp, const LocalTensor<std::uint8_t>& tmp, )
ASCSIM_WELFORD_FINALIZE(&counts, ascsim::lib::stack_bytes(), const LocalTensor<std::int32_t>& counts, )
ASCSIM_WELFORD_FINALIZE(&counts, tmp, const LocalTensor<std::int32_t>& counts, const LocalTensor<std::uint8_t>& tmp, )
#undef ASCSIM_WELFORD_FINALIZE

}  // namespace AscendC
