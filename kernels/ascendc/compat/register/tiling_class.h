// How a class of tiling data describes itself, so that the operator framework can declare it again for the kernel.
#pragma once

#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace ascsim::operators {

struct TilingClass;

struct TilingField {
    std::string type;
    const char* name;
    std::size_t offset;
    std::size_t count;  // 0 unless it is an array
    bool is_structure;
    TilingClass (*describe)();  // null unless it is such a class itself
};

struct TilingClass {
    const char* name;
    std::vector<TilingField> fields;
};

template <int kNumber>
struct FieldNumber {};

template <typename Data, int... kNumbers>
TilingClass describe_fields(std::integer_sequence<int, kNumbers...> /*numbers*/) {
    static const Data data{};
    return {Data::kAscsimName, {data.ascsim_field(FieldNumber<kNumbers>())...}};
}

template <typename Data>
TilingClass describe_tiling() {
    return describe_fields<Data>(std::make_integer_sequence<int, Data::kAscsimFields>());
}

template <typename T>
auto describer_of(int) -> decltype(void(T::kAscsimFields), &describe_tiling<T>) {
    return describe_tiling<T>;
}
template <typename T>
std::nullptr_t describer_of(...) {
    return nullptr;
}

// The kernel may not know the host's name for a number's type, so that is told by its size.
template <typename Member>
TilingField describe_field(const char* spelling, const char* name, const void* data, const Member& member) {
    using T = std::remove_extent_t<Member>;
    const std::string integer = (std::is_signed_v<T> ? "int" : "uint") + std::to_string(8 * sizeof(T)) + "_t";
    return {std::is_class_v<T>            ? spelling
            : std::is_same_v<T, bool>     ? "bool"
            : std::is_floating_point_v<T> ? (sizeof(T) == sizeof(float) ? "float" : "double")
                                          : integer,
            name,
            static_cast<std::size_t>(reinterpret_cast<const char*>(&member) - static_cast<const char*>(data)),
            std::extent_v<Member>,
            std::is_class_v<T>,
            describer_of<T>(0)};
}

bool add_tiling_class(const char* type, TilingClass (*describe)());

}  // namespace ascsim::operators

// The fields are numbered as they come.
#define ASCSIM_DESCRIBE_CLASS(Class)                   \
    static constexpr const char* kAscsimName = #Class; \
    static constexpr int kAscsimFirst = __COUNTER__ + 1;
#define ASCSIM_DESCRIBE_FIELD(Type, name)                                                                       \
    ::ascsim::operators::TilingField ascsim_field(::ascsim::operators::FieldNumber<__COUNTER__ - kAscsimFirst>) \
        const {                                                                                                 \
        return ::ascsim::operators::describe_field(#Type, #name, this, name);                                   \
    }
#define ASCSIM_DESCRIBE_END static constexpr int kAscsimFields = __COUNTER__ - kAscsimFirst;
// A library's record, such as TCubeTiling, has no description, and the kernel knows it anyway.
#define ASCSIM_REGISTER_CLASS(op, Class)                        \
    [[maybe_unused]] static const bool ascsim_registered_##op = \
        ::ascsim::operators::add_tiling_class(#op, ::ascsim::operators::describer_of<Class>(0));
