// Tiling templates: an operator declares its kernel's template parameters and their valid combinations. The host
// encodes a combination as a tiling key, and a launch takes its kernel type from the combination that it matches.
#pragma once

#include <cstdint>
#include <type_traits>
#include <vector>

#include "kernels/abi/port.h"
#include "tiling/type_codes.h"
#include "tiling/type_from_id.h"

#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8

#define ASCENDC_TPL_UI_RANGE 0
#define ASCENDC_TPL_UI_LIST 1
#define ASCENDC_TPL_UI_MIX 2

// As in KernelMetaType.
#define ASCENDC_TPL_AIV_ONLY 0
#define ASCENDC_TPL_AIC_ONLY 1
#define ASCENDC_TPL_MIX_AIV_1_0 4
#define ASCENDC_TPL_MIX_AIC_1_0 5
#define ASCENDC_TPL_MIX_AIC_1_1 6
#define ASCENDC_TPL_MIX_AIC_1_2 7
#define ASCENDC_TPL_AICORE 8
#define ASCENDC_TPL_VECTORCORE 9
#define ASCENDC_TPL_MIX_AICORE 10
#define ASCENDC_TPL_MIX_VECTOR_CORE 11
#define ASCENDC_TPL_MAX 12

// The type or format follows one of the operator's tensors, so the declaration allows any.
#define ASCENDC_TPL_INPUT(index) ::ascsim::tpl::kAnyValue
#define ASCENDC_TPL_OUTPUT(index) ::ascsim::tpl::kAnyValue

#define ASCENDC_TPL_DTYPE_DECL(name, ...) ::ascsim::tpl::listed(#name, 8, {__VA_ARGS__})
#define ASCENDC_TPL_DATATYPE_DECL(name, ...) ::ascsim::tpl::listed(#name, 8, {__VA_ARGS__})
#define ASCENDC_TPL_FORMAT_DECL(name, ...) ::ascsim::tpl::listed(#name, 8, {__VA_ARGS__})
#define ASCENDC_TPL_KERNEL_TYPE_DECL(name, ...) ::ascsim::tpl::listed(#name, 8, {__VA_ARGS__})
#define ASCENDC_TPL_BOOL_DECL(name, ...) ::ascsim::tpl::listed(#name, 1, {__VA_ARGS__})
#define ASCENDC_TPL_UINT_DECL(name, bits, ...) ::ascsim::tpl::numbered(#name, bits, {__VA_ARGS__})

#define ASCENDC_TPL_DTYPE_SEL(name, ...) ::ascsim::tpl::listed(#name, 0, {__VA_ARGS__})
#define ASCENDC_TPL_DATATYPE_SEL(name, ...) ::ascsim::tpl::listed(#name, 0, {__VA_ARGS__})
#define ASCENDC_TPL_FORMAT_SEL(name, ...) ::ascsim::tpl::listed(#name, 0, {__VA_ARGS__})
#define ASCENDC_TPL_BOOL_SEL(name, ...) ::ascsim::tpl::listed(#name, 0, {__VA_ARGS__})
#define ASCENDC_TPL_UINT_SEL(name, ...) ::ascsim::tpl::numbered(#name, 0, {__VA_ARGS__})
#define ASCENDC_TPL_SHARED_KERNEL_TYPE_SEL(name, ...) ::ascsim::tpl::select_kernel_type(#name, {__VA_ARGS__})
#define ASCENDC_TPL_KERNEL_TYPE_SEL(type) ::ascsim::tpl::select_kernel_type(nullptr, {type})
// These two tell the vendor's packager what to build. They are no part of the key.
#define ASCENDC_TPL_DETERMINISTIC_SEL(...) ::ascsim::tpl::Parameter()
#define ASCENDC_TPL_TILING_STRUCT_SEL(...) ::ascsim::tpl::Parameter()

#define ASCENDC_TPL_ARGS_DECL(op, ...) \
    static const ::ascsim::tpl::Parameters g_tilingDeclareParams { __VA_ARGS__ }
// The vendor's compiler drops these lists unread, so shipped ones join their entries with a comma, a semicolon or
// nothing. An entry is a statement between two joints, which takes all three.
#define ASCENDC_TPL_ARGS_SEL(...)          \
    +::ascsim::tpl::kJoint;                \
    ascsim_valid.push_back({__VA_ARGS__}); \
    +::ascsim::tpl::kJoint
#define ASCSIM_SELECTION g_tilingSelectParams
#define ASCENDC_TPL_SEL(...)                                                   \
    static const auto& ASCSIM_SELECTION = ::ascsim::tpl::combinations() = [] { \
        ::ascsim::tpl::Combinations ascsim_valid;                              \
        __VA_ARGS__ + ::ascsim::tpl::kJoint;                                   \
        return ascsim_valid;                                                   \
    }()

#define GET_TPL_TILING_KEY(...) \
    ::ascsim::tpl::encode(g_tilingDeclareParams, g_tilingSelectParams, ::ascsim::tpl::values_of(__VA_ARGS__))
#define ASCENDC_TPL_SEL_PARAM(context, ...) void((context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__)))

namespace ascsim::tpl {

using Values = std::vector<std::uint64_t>;

constexpr std::uint64_t kAnyValue = ~std::uint64_t{0};
constexpr std::uint64_t kInvalidKey = ~std::uint64_t{0};

struct Parameter {
    const char* name = nullptr;  // null if it is not one of the kernel's template parameters
    unsigned bits = 0;
    Values values;
    bool by_position = false;  // the key holds the value's place in `values`
    bool is_kernel_type = false;
};
using Parameters = std::vector<Parameter>;
using Combinations = std::vector<Parameters>;

struct Joint {
    Joint operator+() const { return {}; }
    Joint operator+(Joint /*next*/) const { return {}; }
};
inline constexpr Joint kJoint{};

Parameter listed(const char* name, unsigned bits, Values values);
// `list` starts with its mode: ASCENDC_TPL_UI_RANGE, _LIST or _MIX.
Parameter numbered(const char* name, unsigned bits, const Values& list);
Parameter select_kernel_type(const char* name, Values types);

// The first parameter takes the lowest bits. Arguments that no combination has give a message and kInvalidKey.
std::uint64_t encode(const Parameters& declared, const Combinations& valid, const Values& arguments);
port::KernelShape select_shape(const Combinations& valid, const Values& arguments, port::KernelShape otherwise);

template <typename... Arguments>
Values values_of(Arguments... arguments) {
    return {static_cast<std::uint64_t>(arguments)...};
}

// Those of this source.
static inline Combinations& combinations() {
    static Combinations valid;
    return valid;
}

std::uint64_t code_of(DataType type);

#ifdef ASCSIM_PRODUCT
// The translator starts a template kernel with these.
template <typename T>
std::uint64_t code_of() {
    return std::is_same_v<T, double> ? C_DT_DOUBLE : code_of(api::type_of<T>());
}
template <auto kValue>
std::uint64_t code_of() {
    if constexpr (std::is_integral_v<decltype(kValue)> || std::is_enum_v<decltype(kValue)>) {
        return static_cast<std::uint64_t>(kValue);
    }
    return kAnyValue;
}

static inline port::KernelShape shape_for(const Values& arguments, port::KernelShape otherwise) {
    return select_shape(combinations(), arguments, otherwise);
}
#endif

}  // namespace ascsim::tpl

constexpr std::uint64_t INVALID_TILING_KEY = ascsim::tpl::kInvalidKey;

#ifdef ASCSIM_OPERATOR_KERNEL
#include "tiling/template_decoder.h"
#endif
