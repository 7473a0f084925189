// Makes a library offer its kernels to ascsim.load. In a source that includes this, the translator adds a call of
// export_kernel or export_template after each kernel.
#pragma once

#include "kernel_prelude.h"
#include "kernels/abi/export_port.h"

#ifdef ASCSIM_PURE_SIMT
#error "[unsupported] ascsim.load cannot launch the grids of --enable-simt; launch them from a main, with <<<>>>"
#endif

extern "C" {
[[gnu::weak]] const ascsim::port::Export* ascsim_exports = nullptr;
}

namespace ascsim::api {

template <typename T>
const char* type_spelling() {
    return __PRETTY_FUNCTION__;
}

template <typename T, typename = void>
inline constexpr bool kIsComplete = false;
template <typename T>
inline constexpr bool kIsComplete<T, std::enable_if_t<std::is_object_v<T>, decltype(void(sizeof(T)))>> = true;

template <typename Type, bool kFollowsPointers>
void describe_value(port::ValueVisitor& visitor, const char* name, std::size_t offset);

// Takes the calls that __builtin_dump_struct would make of printf. Their number of arguments says what they are about.
struct FieldReader {
    using Kind = port::ExportedValue::Kind;
    using Text = const char*;

    void operator()(Text /*format*/) const {}
    void operator()(Text format, Text /*indent_or_type*/) const {
        if (format[2] == '}') {
            visitor.close();
        }
    }
    // A base class, or a field that is an aggregate. Their fields follow, at offsets within the whole object.
    void operator()(Text /*format*/, Text /*indent*/, Text type, Text name = "") const {
        visitor.open({Kind::Struct, name, type});
    }
    // A field that printf has no format for comes by address.
    template <typename Field>
    void operator()(Text format, Text indent, Text type, Text name, Field&& field) const {
        if constexpr (std::is_lvalue_reference_v<Field>) {
            const auto offset = reinterpret_cast<std::uintptr_t>(__builtin_addressof(field)) - object;
            describe_value<std::remove_reference_t<Field>, false>(visitor, name, offset);
        } else {
            (*this)(format, indent, type, name, *field);
        }
    }
    template <typename Field>
    void operator()(Text /*format*/, Text /*indent*/, Text /*type*/, Text name, std::size_t /*bits*/, Field) const {
        visitor.open({Kind::Opaque, name, "bit-field"});
        visitor.close();
    }

    port::ValueVisitor& visitor;
    std::uintptr_t object;
};

// Only a parameter itself is followed to the struct that it points at, so that a linked list ends.
template <typename Type, bool kFollowsPointers>
void describe_value(port::ValueVisitor& visitor, const char* name, std::size_t offset) {
    using T = std::remove_cv_t<Type>;
    using Kind = port::ExportedValue::Kind;
    const auto open = [&](Kind kind, std::size_t bytes, DataType number = DataType::None) {
        visitor.open({kind, name, type_spelling<T>(), offset, bytes, number, std::is_const_v<Type>});
    };
    if constexpr (!kIsComplete<T>) {
        open(Kind::Opaque, 0);
    } else if constexpr (std::is_enum_v<T>) {
        open(Kind::Number, sizeof(T), type_of<std::underlying_type_t<T>>());
    } else if constexpr (std::is_array_v<T>) {
        open(Kind::Array, sizeof(T));
        describe_value<std::remove_extent_t<T>, false>(visitor, "", 0);
    } else if constexpr (std::is_pointer_v<T>) {
        using Target = std::remove_pointer_t<T>;
        open(Kind::Pointer, sizeof(T));
        if constexpr (kFollowsPointers || std::is_scalar_v<Target> || type_of<Target>() != DataType::None) {
            describe_value<Target, false>(visitor, "", 0);
        } else {
            describe_value<std::conditional_t<std::is_const_v<Target>, const void, void>, false>(visitor, "", 0);
        }
    } else if constexpr (sizeof(T) <= 8 && (type_of<T>() != DataType::None || std::is_same_v<T, double>)) {
        open(Kind::Number, sizeof(T), type_of<T>());
    } else if constexpr (std::is_class_v<T> && !std::is_polymorphic_v<T>) {
        alignas(T) static unsigned char object[sizeof(T)];
        open(Kind::Struct, sizeof(T));
        const FieldReader reader{visitor, reinterpret_cast<std::uintptr_t>(object)};
        __builtin_dump_struct(reinterpret_cast<T*>(object), reader);
    } else {
        open(Kind::Opaque, sizeof(T));
    }
    visitor.close();
}

template <typename T>
T take_argument(const std::uint64_t*& words) {
    alignas(T) unsigned char bytes[sizeof(T)];
    __builtin_memcpy(bytes, words, sizeof(T));
    words += ceil_div(sizeof(T), sizeof *words);
    return *reinterpret_cast<T*>(bytes);
}

// Only braces evaluate a call's arguments in order.
template <typename... Parameters>
struct CallInOrder {
    explicit CallInOrder(void (*kernel)(Parameters...), std::decay_t<Parameters>... arguments) {
        kernel(static_cast<Parameters&&>(arguments)...);
    }
};

inline const port::Export* export_template(const char* scope, const char* name, const char* parameter_names,
                                           const char* template_parameters) {
    return ascsim_exports = new port::Export{scope,   name,    parameter_names, template_parameters,
                                             nullptr, nullptr, nullptr,         ascsim_exports};
}

template <typename... Parameters>
const port::Export* export_kernel(const char* scope, const char* name, const char* parameter_names,
                                  void (*kernel)(Parameters...)) {
    const auto describe = []([[maybe_unused]] port::ValueVisitor& visitor) {
        (describe_value<std::decay_t<Parameters>, true>(visitor, "", 0), ...);
    };
    const auto stage = [](void (*function)(), [[maybe_unused]] const std::uint64_t* words) {
        CallInOrder<Parameters...>{reinterpret_cast<void (*)(Parameters...)>(function),
                                   take_argument<std::decay_t<Parameters>>(words)...};
    };
    return ascsim_exports =
               new port::Export{scope,    name,  parameter_names, nullptr, reinterpret_cast<void (*)()>(kernel),
                                describe, stage, ascsim_exports};
}

}  // namespace ascsim::api
