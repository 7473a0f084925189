// A Matrix of the Tensor API, once its memory and its form are known.
#pragma once

#include <limits>

#include "kernels/abi/port.h"
#include "tensor_api/te_operands.h"

namespace ascsim::api::te {

constexpr std::int64_t kBlock = 32;
constexpr std::int64_t kFractalRows = 16;

const char* name_of(Form form);

struct Operand : Matrix {
    // Stops the kernel unless the matrix lies in `wanted`. Messages name it as the `role` of the `call`.
    Operand(const Matrix& matrix, Space wanted, const char* call, const char* role);

    std::int64_t bits() const { return bits_of(type); }
    // Stops the kernel if these elements split a byte.
    std::int64_t bytes(std::int64_t elements) const;
    // A stride in multiples of `unit` bytes. Stops the kernel if it is none.
    std::int64_t units(std::int64_t elements, std::int64_t unit) const;
    isa::Operand at(std::int64_t element) const;

    // The same bytes, with rows and columns exchanged.
    Operand transposed() const;
    // For NZ and ZZ. Stops the kernel unless the fractals are 16 rows of `c0` elements, and adjoin as the form says.
    void require_fractals(std::int64_t c0) const;
    void require_type(DataType wanted) const;

    isa::Operand place;
    const char* call;
    const char* role;
    Form declared;  // before any transposition
};

// Checks the product, the memories and the pair of forms.
struct Ends {
    Ends(const Route& route, const Matrix& result, const Matrix& source);

    Operand to, from;
};

[[noreturn]] void refuse_field(const char* call, const char* name, std::int64_t value, std::int64_t most);

// A value for a field of an instruction.
template <typename Field>
Field field(const Operand& of, const char* name, std::int64_t value) {
    constexpr std::int64_t kMost = std::numeric_limits<Field>::max();
    if (value < 0 || value > kMost) {
        refuse_field(of.call, name, value, kMost);
    }
    return static_cast<Field>(value);
}

// From L1 to L0A, L0B, their scales, BiasTable or the FixPipe buffer.
void load_cube(const Operand& to, const Operand& from);

}  // namespace ascsim::api::te
