// The operations of Copy and Mmad, with their traits and parameters. They check types and describe their operands.
#pragma once

#include "tensor_api/te_tensor.h"

#pragma ascsim on_demand Te

namespace AscendC::Te {

enum class MmadType : std::uint8_t { NORMAL, MX };
enum class RoundMode : std::uint8_t { DEFAULT, HYBRID };
enum DualDstMode : std::uint8_t { DUAL_DST_DISABLE, DUAL_DST_SPLIT_M, DUAL_DST_SPLIT_N };

// The hardware ignores the first two.
struct MmadTrait {
    constexpr MmadTrait() = default;
    constexpr MmadTrait(std::int32_t offset, bool aligns_k, bool from_bias_table, bool no_gemv, MmadType type)
        : fmOffset(offset),
          kDirectionAlign(aligns_k),
          cmatrixSource(from_bias_table),
          disableGemv(no_gemv),
          mmadType(type) {}

    std::int32_t fmOffset = 0;
    bool kDirectionAlign = false;
    bool cmatrixSource = false;
    bool disableGemv = true;
    MmadType mmadType = MmadType::NORMAL;
};

struct MmadParams {
    constexpr MmadParams() = default;
    constexpr MmadParams(std::uint16_t m, std::uint16_t n, std::uint16_t k, std::uint8_t unit_flag, bool from_zero)
        : m(m), n(n), k(k), unitFlag(unit_flag), cmatrixInitVal(from_zero) {}

    std::uint16_t m = 0;
    std::uint16_t n = 0;
    std::uint16_t k = 0;
    std::uint8_t unitFlag = 0;
    bool cmatrixInitVal = false;
};

struct FixpipeParams {
    constexpr FixpipeParams() = default;
    constexpr FixpipeParams(std::uint8_t unit_flag, bool second_ub = false)
        : unitFlag(unit_flag), subBlockId(second_ub) {}

    std::uint8_t unitFlag = 0;
    bool subBlockId = false;
};

template <typename T>
struct Img2ColParams {
    std::uint16_t mExtension = 0;
    std::uint16_t kExtension = 0;
    std::uint8_t padList[4] = {};
    std::uint8_t strideW = 1;
    std::uint8_t strideH = 1;
    std::uint8_t filterW = 1;
    std::uint8_t filterH = 1;
    std::uint8_t dilationFilterW = 1;
    std::uint8_t dilationFilterH = 1;
    bool filterSizeW = false;
    bool filterSizeH = false;
    bool transpose = false;
    bool fMatrixCtrl = false;
    T padValue = {};
};

struct CopyL0C2GMTrait {
    RoundMode roundMode = RoundMode::DEFAULT;
    bool enableRelu = false;
    bool enableChannelSplit = false;
};
using CopyL0C2L1Trait = CopyL0C2GMTrait;

struct CopyL0C2UBTrait {
    RoundMode roundMode = RoundMode::DEFAULT;
    bool enableRelu = false;
    bool enableChannelSplit = false;
    DualDstMode dualDstCtl = DUAL_DST_DISABLE;
};

}  // namespace AscendC::Te

namespace ascsim::api::te {

// The driver puts the names of each function's arguments in place of the braces in its message.
#define ASCSIM_REFUSAL(name, message)                   \
    template <auto... kNames>                           \
    constexpr bool name() {                             \
        static_assert(sizeof...(kNames) == 0, message); \
        return false;                                   \
    }
ASCSIM_REFUSAL(
    refuse_route,
    "[parameter] Copy's atom goes from {} to {}, but has a tensor in {} where it needs one in {}; pass the destination "
    "first, and choose the atom that is named after the two memories")
ASCSIM_REFUSAL(refuse_pair,
               "[unsupported] Copy from {} to {} cannot turn the layout {} into {}; choose a pair of patterns that "
               "docs/tensor-api.md lists for this route")
ASCSIM_REFUSAL(refuse_extras,
               "[parameter] Copy from {} to {} does not take this scale or these parameters; only copies out of L0C "
               "do, and one of "
               "NC1HWC0 to L0A takes Img2ColParams of its element type")
ASCSIM_REFUSAL(refuse_factor,
               "[parameter] Mmad has a tensor in {} where it needs one in {}; pass the result in L0C, the matrices in "
               "L0A and L0B, "
               "and then the bias")
ASCSIM_REFUSAL(refuse_form,
               "[unsupported] Mmad's tensor in {} has the layout {}, but the cube needs {}; give it that pattern")
#undef ASCSIM_REFUSAL

template <typename Tensor>
inline constexpr Form kFormOf = kFormOfPattern<Te::GetLayoutPattern<typename Tensor::layoutType>>;

// What is known only at run time is checked then.
template <typename Tensor, Space kWanted>
constexpr bool may_lie_in() {
    return kMayBeAlike<typename Tensor::iterator::ptrPattern, Memory<kWanted>>;
}

template <typename Tensor>
Matrix matrix_of(const Tensor& tensor) {
    using Shape = AscendC::Std::remove_cvref_t<decltype(tensor.Shape())>;
    static_assert(modes_of<Shape>(kFormOf<Tensor>) != Modes::Other,
                  "[parameter] this tensor is no matrix, batch of matrices or feature map; take one out with Slice "
                  "and Squeeze");
    Matrix matrix{tensor.Data().Get(), kSpaceOf<typename Tensor::engineType>, type_of<typename Tensor::valueType>(),
                  kFormOf<Tensor>,
                  tensor.Engine().GetCacheMode() == static_cast<std::uint8_t>(Te::CacheMode::CACHE_MODE_DISABLE)};
    describe<kFormOf<Tensor>, false>(matrix, tensor.Shape(), tensor.Stride());
    return matrix;
}

// Gives one message at most, and says whether the copy may go on.
template <Space kFrom, Space kTo, typename Result, typename Source>
constexpr bool check_copy() {
    if constexpr (!kIsTensor<Result> || !kIsTensor<Source>) {
        static_assert(sizeof(Result) == 0,
                      "[parameter] Copy takes tensors of the Tensor API; make them with MakeTensor");
        return false;
    } else if constexpr (!may_lie_in<Source, kFrom>()) {
        return refuse_route<kFrom, kTo, kSpaceOf<typename Source::engineType>, kFrom>();
    } else if constexpr (!may_lie_in<Result, kTo>()) {
        return refuse_route<kFrom, kTo, kSpaceOf<typename Result::engineType>, kTo>();
    } else if constexpr (kFormOf<Source> != Form::Unknown && kFormOf<Result> != Form::Unknown &&
                         !converts(kFrom, kTo, kFormOf<Source>, kFormOf<Result>)) {
        return refuse_pair<kFrom, kTo, kFormOf<Source>, kFormOf<Result>>();
    } else {
        return true;
    }
}

template <typename Operation, Space kFrom, Space kTo>
struct PlainCopy {
    template <typename Trait, const Trait& kTrait, typename Result, typename Source>
    static void Copy(const Result& dst, const Source& src) {
        if constexpr (check_copy<kFrom, kTo, Result, Source>()) {
            static_assert(kTo != Space::L0A || kFormOf<Source> != Form::NC1HWC0,
                          "[parameter] Copy of a feature map to L0A has no filter; pass atom.with(Img2ColParams)");
            move({Operation::kName, kFrom, kTo}, matrix_of(dst), matrix_of(src));
        }
    }

    template <typename Trait, const Trait& kTrait, typename Result, typename Source, typename Extra, typename... More>
    static void Copy(const Result& dst, const Source& src, const Extra& extra, const More&... /*more*/) {
        if constexpr (check_copy<kFrom, kTo, Result, Source>()) {
            constexpr bool kWindows = kTo == Space::L0A && kFormOf<Source> == Form::NC1HWC0 && sizeof...(More) == 0 &&
                                      std::is_same_v<Extra, Te::Img2ColParams<typename Result::valueType>>;
            if constexpr (!kWindows) {
                refuse_extras<kFrom, kTo>();
            } else {
                const std::uint8_t* pads = extra.padList;
                move({Operation::kName, kFrom, kTo}, matrix_of(dst), matrix_of(src),
                     Windows{extra.mExtension,
                             extra.kExtension,
                             {pads[0], pads[1], pads[2], pads[3]},
                             extra.strideW,
                             extra.strideH,
                             extra.filterW,
                             extra.filterH,
                             extra.dilationFilterW,
                             extra.dilationFilterH,
                             extra.filterSizeW,
                             extra.filterSizeH,
                             extra.transpose,
                             extra.fMatrixCtrl,
                             bits_in(extra.padValue)});
            }
        }
    }
};

template <typename Operation, Space kFrom, Space kTo>
struct ResultCopy {
    // `extras` are a scale or a tensor of scales, and FixpipeParams. Each may be left out.
    template <typename Trait, const Trait& kTrait, typename Result, typename Source, typename... Extras>
    static void Copy(const Result& dst, const Source& src, const Extras&... extras) {
        if constexpr (check_copy<kFrom, kTo, Result, Source>()) {
            ResultOptions options{kTrait.roundMode == Te::RoundMode::HYBRID, kTrait.enableRelu,
                                  kTrait.enableChannelSplit};
            if constexpr (std::is_same_v<Trait, Te::CopyL0C2UBTrait>) {
                options.dual = kTrait.dualDstCtl;
            }
            Matrix scales;
            (take(options, scales, extras), ...);
            move({Operation::kName, kFrom, kTo}, matrix_of(dst), matrix_of(src), options);
        }
    }

private:
    template <typename Extra>
    static void take(ResultOptions& options, Matrix& scales, const Extra& extra) {
        if constexpr (std::is_same_v<Extra, Te::FixpipeParams>) {
            options.unit_flag = extra.unitFlag;
            options.second_ub = extra.subBlockId;
        } else if constexpr (kIsTensor<Extra>) {
            scales = matrix_of(extra);
            options.scales = &scales;
        } else if constexpr (std::is_integral_v<Extra>) {
            options.has_scale = true;
            options.scale = extra;
        } else {
            static_assert(sizeof(Extra) == 0,
                          "[parameter] Copy out of L0C does not take this argument; pass Te::FixpipeParams to with(), "
                          "and as the scale a uint64_t with a float's bits, or a tensor of those");
        }
    }
};

template <Space kSpace, Form kForm, typename Tensor>
constexpr bool check_factor() {
    if constexpr (!kIsTensor<Tensor>) {
        static_assert(sizeof(Tensor) == 0,
                      "[parameter] Mmad takes tensors of the Tensor API; make them with MakeTensor");
        return false;
    } else if constexpr (!may_lie_in<Tensor, kSpace>()) {
        return refuse_factor<kSpaceOf<typename Tensor::engineType>, kSpace>();
    } else if constexpr (kFormOf<Tensor> != Form::Unknown && kFormOf<Tensor> != kForm) {
        return refuse_form<kSpace, kFormOf<Tensor>, kForm>();
    } else {
        return true;
    }
}

template <typename Result, typename Left, typename Right>
constexpr bool check_factors() {
    if constexpr (!check_factor<Space::L0C, Form::NZ, Result>()) {
        return false;
    } else if constexpr (!check_factor<Space::L0A, Form::NZ, Left>()) {
        return false;
    } else {
        return check_factor<Space::L0B, Form::ZN, Right>();
    }
}

constexpr Product product_of(const Te::MmadTrait& trait, const Te::MmadParams& p) {
    return {p.m,
            p.n,
            p.k,
            p.unitFlag,
            p.cmatrixInitVal,
            trait.cmatrixSource,
            trait.disableGemv,
            trait.mmadType == Te::MmadType::MX};
}

}  // namespace ascsim::api::te

namespace AscendC::Te {

#define ASCSIM_OPERATION(Name, Kind, From, To)                                          \
    struct Name##TraitDefault {                                                         \
        using TraitType = Name##Trait;                                                  \
        static constexpr TraitType value{};                                             \
    };                                                                                  \
    struct Name : ascsim::api::te::Kind<Name, ascsim::Space::From, ascsim::Space::To> { \
        using DefaultTrait = Name##TraitDefault;                                        \
        static constexpr const char* kName = #Name;                                     \
    };
#define ASCSIM_PLAIN_COPY(Name, From, To) \
    struct Name##Trait {};                \
    ASCSIM_OPERATION(Name, PlainCopy, From, To)
#define ASCSIM_RESULT_COPY(Name, To)            \
    ASCSIM_OPERATION(Name, ResultCopy, L0C, To) \
    struct Name##With : Name {};
ASCSIM_PLAIN_COPY(CopyGM2L1, GM, L1)
ASCSIM_PLAIN_COPY(CopyL12L0A, L1, L0A)
ASCSIM_PLAIN_COPY(CopyL12L0B, L1, L0B)
ASCSIM_PLAIN_COPY(CopyL12L0ScaleA, L1, L0AScale)
ASCSIM_PLAIN_COPY(CopyL12L0ScaleB, L1, L0BScale)
ASCSIM_PLAIN_COPY(CopyL12BT, L1, BT)
ASCSIM_PLAIN_COPY(CopyL12FB, L1, FB)
ASCSIM_PLAIN_COPY(CopyL12UB, L1, UB)
ASCSIM_PLAIN_COPY(CopyGM2UB, GM, UB)
ASCSIM_PLAIN_COPY(CopyUB2GM, UB, GM)
ASCSIM_PLAIN_COPY(CopyUB2L1, UB, L1)
ASCSIM_PLAIN_COPY(CopyUB2UB, UB, UB)
ASCSIM_RESULT_COPY(CopyL0C2GM, GM)
ASCSIM_RESULT_COPY(CopyL0C2UB, UB)
ASCSIM_RESULT_COPY(CopyL0C2L1, L1)
#undef ASCSIM_RESULT_COPY
#undef ASCSIM_PLAIN_COPY
#undef ASCSIM_OPERATION

struct MmadTraitDefault {
    using TraitType = MmadTrait;
    static constexpr TraitType value{};
};

struct MmadOperation {
    using DefaultTrait = MmadTraitDefault;

    template <typename Trait, const Trait& kTrait, typename Result, typename Left, typename Right>
    static void Mmad(const Result& c, const Left& a, const Right& b, const MmadParams& params) {
        namespace te = ascsim::api::te;
        if constexpr (te::check_factors<Result, Left, Right>()) {
            te::multiply(te::matrix_of(c), te::matrix_of(a), te::matrix_of(b), nullptr, te::product_of(kTrait, params));
        }
    }

    template <typename Trait, const Trait& kTrait, typename Result, typename Left, typename Right, typename Bias>
    static void Mmad(const Result& c, const Left& a, const Right& b, const Bias& bias, const MmadParams& params) {
        namespace te = ascsim::api::te;
        if constexpr (te::check_factors<Result, Left, Right>() &&
                      te::check_factor<ascsim::Space::BT, te::Form::ND, Bias>()) {
            const te::Matrix row = te::matrix_of(bias);
            te::multiply(te::matrix_of(c), te::matrix_of(a), te::matrix_of(b), &row, te::product_of(kTrait, params));
        }
    }

    template <typename Trait, const Trait& kTrait, typename... Operands>
    static void Mmad(const Operands&... /*operands*/) {
        static_assert(
            sizeof(Trait) == 0,
            "[parameter] Mmad lacks its sizes or an operand; call Mmad(atom.with(Te::MmadParams(...)), c, a, b)");
    }
};
struct MmadOpWith : MmadOperation {};

}  // namespace AscendC::Te
