// How a shared library offers its kernels to a host that has not seen their declarations, as Python has not.
#pragma once

#include <cstddef>
#include <cstdint>

#include "models/numerics/data_type.h"

namespace ascsim::port {

// A parameter, or a part of one.
struct ExportedValue {
    enum class Kind : std::uint8_t { Number, Pointer, Array, Struct, Opaque };

    Kind kind = Kind::Opaque;
    const char* name = "";   // of a field; empty for a base class
    const char* type = "";   // its spelling, or a function's signature that ends in "[T = SPELLING]"
    std::size_t offset = 0;  // within what holds it
    std::size_t bytes = 0;   // 0 if it is not known
    DataType number = DataType::None;
    bool is_const = false;
};

// Between `open` and `close` come a struct's fields, an array's first element, or what a pointer points to.
class ValueVisitor {
public:
    virtual ~ValueVisitor() = default;
    virtual void open(const ExportedValue& value) = 0;
    virtual void close() = 0;
};

// The library's variable `ascsim_exports` points at the last of these.
struct Export {
    const char* scope;                // a type that lies in the kernel's namespace, spelled as in ExportedValue
    const char* name;                 // within that
    const char* parameter_names;      // each followed by a comma
    const char* template_parameters;  // the same; null unless it is a template, which lacks the next three
    void (*kernel)();
    void (*describe)(ValueVisitor& visitor);
    // Calls the kernel, which stages it. Each argument starts at a word of its own.
    void (*stage)(void (*kernel)(), const std::uint64_t* words);
    const Export* previous;
};

}  // namespace ascsim::port
