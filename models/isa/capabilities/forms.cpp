#include "models/isa/capabilities/forms.h"

#include "models/isa/families/cast.h"
#include "models/isa/families/compare.h"
#include "models/isa/families/copy.h"
#include "models/isa/families/elementwise.h"
#include "models/isa/families/fixpipe.h"
#include "models/isa/families/gather.h"
#include "models/isa/families/load.h"
#include "models/isa/families/load3d.h"
#include "models/isa/families/mmad.h"
#include "models/isa/families/nd_copy.h"
#include "models/isa/families/rearrange.h"
#include "models/isa/lanes.h"

namespace ascsim::isa {
namespace {

using namespace types;

constexpr Enforcement kError = Enforcement::Error;
// For a form that only moves bits, or that a field which the product ignores selects.
constexpr Enforcement kWarning = Enforcement::Warning;

constexpr TypeSet kTinyFloats = kFloat8 | kFloat4 | type_set(DataType::Fp8E8M0);
constexpr TypeSet kBefore3510 = kAny & ~(kTinyFloats | kComplex);
constexpr TypeSet kBeforeBfloat16 = kBefore3510 & ~kBf16;
constexpr TypeSet k16 = kS16 | kU16, k64 = kS64 | kU64;

constexpr Support newest_lacks(TypeSet set) { return {kAny, kAny, kAny, kAny, kAny & ~set}; }
constexpr Support of_operand(std::uint8_t operand, Support support) {
    support.operand = operand;
    return support;
}

template <Opcode... kOpcodes>
bool is(const Instruction& in) {
    return ((in.opcode == kOpcodes) || ...);
}
template <Space kFrom, Space kTo>
bool moves(const Instruction& in) {
    return in.operands[1].space == kFrom && in.operands[0].space == kTo;
}
template <Space kFrom, Space kTo>
bool makes_nz(const Instruction& in) {
    return in.opcode == kCopyNdToNz && moves<kFrom, kTo>(in);
}
bool is_copy(const Instruction& in) { return is<kCopyCount, kCopyBlocks, kCopyNdToNz, kCopyNzToNd, kCopySlice>(in); }
bool packs_rows(const Instruction& in) { return in.opcode == kCopyNdToNz && in.params<NdToNzParams>().small_c0 != 0; }
bool is_masked(const Instruction& in) { return is<kGather, kScatter>(in) && !in.params<VectorParams>().counter; }
bool has_algorithm(const Instruction& in) {
    return is<kExp, kLn, kSqrt, kRsqrt, kReciprocal, kDiv>(in) && in.params<VectorParams>().variant != 0;
}
template <DataType kFrom>
bool casts_without_mode(const Instruction& in) {
    return in.opcode == kCast && in.operands[1].type == kFrom && (in.params<VectorParams>().variant & kNoRounding) != 0;
}
template <bool (*kHolds)(const Instruction&, const MmadParams&)>
bool mmad(const Instruction& in) {
    return in.opcode == kMmad && kHolds(in, in.params<MmadParams>());
}
bool is_unsigned(const Instruction& in, const MmadParams& /*params*/) { return in.operands[2].type == DataType::UInt8; }
bool has_bias(const Instruction& /*in*/, const MmadParams& params) { return params.start == MmadStart::Bias; }
bool aligns_k(const Instruction& /*in*/, const MmadParams& params) { return params.align_k; }
bool has_unit_flag(const Instruction& /*in*/, const MmadParams& params) { return params.unit_flag >= 2; }
bool avoids_gemv(const Instruction& /*in*/, const MmadParams& params) { return params.no_gemv; }

constexpr const char* kAsIntegers = "move the bits as a listed type of the same width, with ReinterpretCast";
constexpr const char* kOtherRoute = "check this route on the card, or guard the call with __NPU_ARCH__";
constexpr const char* kCopyColumns = "copy each column of 32-byte blocks with DataCopyParams";
constexpr const char* kDropConfig = "leave the config out, or guard it with __NPU_ARCH__";
constexpr const char* kRint = "use CAST_RINT, which gives the same values";

struct ListedForm {
    std::string_view call;
    const char* form;
    Support support;
    Enforcement enforcement;
    bool (*applies)(const Instruction&);
    const char* fix;
};

std::vector<ListedForm> errors() {
    const auto algorithm = [](const char* call) {
        return ListedForm{call, "with a config", only(k3510), kError, has_algorithm, kDropConfig};
    };
    const auto masked = [](const char* call) {
        return ListedForm{call,   "of T with a mask", newest_lacks(kS8 | kU8),
                          kError, is_masked,          "pass a count instead of a mask and strides"};
    };
    return {
        {"DataCopy",
         "of T",
         {kBeforeBfloat16, kBeforeBfloat16, kBefore3510, kBefore3510, kAny},
         kError,
         is_copy,
         kAsIntegers},
        {"DataCopy", "from ND in GM to NZ in UB", only(kSplitOr2002), kError, makes_nz<Space::GM, Space::UB>,
         kCopyColumns},
        {"DataCopy",
         "of T from ND in GM to NZ in L1",
         {0, k16 | kS32 | kU32 | kFloats, kAny, kAny, kAny},
         kError,
         makes_nz<Space::GM, Space::L1>,
         kCopyColumns},
        {"DataCopy", "from ND in UB to NZ in L1", only(kSplitSets), kError, makes_nz<Space::UB, Space::L1>,
         kCopyColumns},
        {"DataCopy", "with enableSmallC0", only(k3510), kError, packs_rows, "pass false as enableSmallC0"},
        {"DataCopyPad", "of T", {0, 0, kBefore3510 & ~k64, kBefore3510, kAny}, kError, is<kCopyPad>, kAsIntegers},
        {"DataCopyPad", "from UB to L1", only(kSplitSets), kError, moves<Space::UB, Space::L1>, "go through GM"},
        {"Mmad",
         "of two uint8_t matrices into T",
         {kU32, kS32},
         kError,
         mmad<is_unsigned>,
         "make the result uint32_t where __NPU_ARCH__ is 1001, and int32_t where it is 2002"},
        {"Mmad", "with kDirectionAlign", only(kSplitSets), kError, mmad<aligns_k>, "leave kDirectionAlign false"},
        masked("Gather"),
        masked("Scatter"),
        algorithm("Exp"),
        algorithm("Ln"),
        algorithm("Sqrt"),
        algorithm("Rsqrt"),
        algorithm("Reciprocal"),
        algorithm("Div"),
    };
}

std::vector<ListedForm> warnings() {
    const auto route = [](const char* form, InstructionSets sets, bool (*applies)(const Instruction&)) {
        return ListedForm{"DataCopy", form, only(sets), kWarning, applies, kOtherRoute};
    };
    const auto typed = [](const char* call, const char* form, Support support, bool (*applies)(const Instruction&)) {
        return ListedForm{call, form, support, kWarning, applies, kAsIntegers};
    };
    constexpr TypeSet kNoS4 = kAny & ~kS4;
    return {
        route("from UB to UB", kBut3002, moves<Space::UB, Space::UB>),
        route("from GM to L1", kBut3002, moves<Space::GM, Space::L1>),
        route("from UB to L1", kSplitOr2002, moves<Space::UB, Space::L1>),
        route("from L1 to GM", k2201, moves<Space::L1, Space::GM>),
        route("from L1 to BiasTable", kSplitSets, is<kCopyBias>),
        route("from L1 to the FixPipe buffer", kSplitSets, is<kCopyScales>),
        route("from L0C to UB", k2002, is<kReadOut>),
        {"Fixpipe", "from L0C to L1", only(kSplitSets), kWarning, moves<Space::L0C, Space::L1>,
         "use DataCopy with DataCopyCO12DstParams"},
        {"DataCopy", "from L0C into T", newest_lacks(kFloat8), kWarning, is<kFixpipe>, "use Fixpipe"},
        typed("DataCopy", "into a BiasTable of T", everywhere(kS32 | kF32), is<kCopyBias>),
        typed("DataCopy", "of T to the FixPipe buffer", everywhere(kU64), is<kCopyScales>),
        typed("DataCopy", "of T with NDDMA", newest_lacks(kTinyFloats), is<kNdDma>),
        typed("Copy", "of T", newest_lacks(kComplex), is<kVectorCopy, kCopyRows>),
        typed("LoadData", "of T with LoadData2DParams", {kAny, kAny, kNoS4, kAny, kAny & ~kTinyFloats}, is<kLoad2d>),
        typed("LoadData", "of T with LoadData2DParamsV2", newest_lacks(k16), is<kLoad2dV2>),
        typed("LoadData", "of T from GM", everywhere(kNoS4),
              [](const Instruction& in) { return in.operands[1].space == Space::GM; }),
        typed("LoadDataWithTranspose", "of T", {0, 0, kAny & ~k16, kAny & ~k16, kNoS4 & ~(k16 | kTinyFloats)},
              is<kLoadTransposed, kLoadTransposedV2>),
        typed("Transpose/4", "of T with TRANSPOSE_ND2ND_B16", {0, kU16, kU16, kU16, kAny}, is<kTranspose>),
        typed("Compare", "into T", everywhere(kS8 | kU8), is<kCompare>),
        typed("Compares", "into T", everywhere(kU8), is<kCompareScalar>),
        typed(
            "Select", "with a selMask of T", of_operand(kSideOperand, everywhere(kU8 | kU16 | kU32 | kU64)),
            [](const Instruction& in) { return in.opcode == kSelect && in.operands[kSideOperand].space == Space::UB; }),
        {"LoadData", "after a SetLoadDataRepeat with a dstStride", only(k3510), kWarning,
         [](const Instruction& in) {
             return in.opcode == kLoad3dV2 && in.params<Load3dParams>().destination_stride != 0;
         },
         "leave dstStride at 0; it is ignored here"},
        {"Mmad", "of T with a bias", of_operand(1, everywhere(kNoS4)), kWarning, mmad<has_bias>,
         "add the bias on the vector unit"},
        {"Mmad", "with a unitFlag", only(kSplitSets), kWarning, mmad<has_unit_flag>,
         "order it and the copy of its result with flags; unitFlag is ignored here"},
        {"Mmad", "with disableGemv", only(k3510), kWarning, mmad<avoids_gemv>,
         "pad m to 16 to avoid GEMV; disableGemv is ignored here"},
        // The vendor's example for 3510 turns half into int8_t with CAST_NONE, though the page does not list that.
        {"Cast", "with CAST_NONE from half to T", newest_lacks(kS4), kWarning, casts_without_mode<DataType::Half>,
         kRint},
        {"Cast", "with CAST_NONE from int16_t to T", newest_lacks(kF16), kWarning, casts_without_mode<DataType::Int16>,
         kRint},
        {"Cast", "with CAST_NONE from int32_t to T", newest_lacks(kF32), kWarning, casts_without_mode<DataType::Int32>,
         kRint},
    };
}

}  // namespace

const std::vector<Capability>& listed_forms() {
    static const std::vector<Capability> rows = [] {
        std::vector<Capability> all;
        for (const std::vector<ListedForm>& forms : {errors(), warnings()}) {
            for (const ListedForm& form : forms) {
                all.push_back({form.call, form.support, form.enforcement, nullptr, form.form, form.applies, form.fix});
            }
        }
        return all;
    }();
    return rows;
}

}  // namespace ascsim::isa
