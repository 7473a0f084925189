// Element-wise arithmetic, shared by the memory API, the Reg API and atomic copies.
#pragma once

#include <cstddef>
#include <cstdint>

#include "models/numerics/data_type.h"

namespace ascsim::numerics {

enum class LaneOp : std::uint8_t {
    // f(a)
    Copy,
    Not,
    Abs,
    Neg,
    Relu,
    Exp,
    Ln,
    Log2,
    Log10,
    Sqrt,
    Rsqrt,
    Reciprocal,
    // f(a, b)
    Add,
    Sub,
    Mul,
    Div,
    Max,
    Min,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    LeakyRelu,
    AddRelu,
    SubRelu,
    AbsSub,
    ExpSub,
    // a x b + c, rounded once
    MulAdd,
    MulAddRelu,
};

// Numbered as AscendC::CMPMODE.
enum class Comparison : std::uint8_t { Less, Greater, Equal, LessEqual, GreaterEqual, NotEqual };

constexpr unsigned arity_of(LaneOp op) { return op < LaneOp::Add ? 1 : op < LaneOp::MulAdd ? 2 : 3; }

// result[i] = op(sources[0][i], ...), all of `type`. A source may be the result itself.
// `saturate` applies to integers and 16-bit floats. Copy, Not, And, Or and Xor work on the bits of any type.
void lanewise(LaneOp op, DataType type, void* result, const void* const* sources, std::size_t count,
              bool saturate = false);

// result[i] = 1 or 0.
void compare(Comparison comparison, DataType type, std::uint8_t* result, const void* a, const void* b,
             std::size_t count);
void compare_doubles(Comparison comparison, std::uint8_t* result, const void* a, const void* b, std::size_t count);

// Copies half or float elements, with each subnormal turned into a zero of its sign.
void flush_subnormals(DataType type, void* result, const void* source, std::size_t count);

// Writes `count` copies of an element.
void fill(void* result, DataType type, std::uint64_t bits, std::size_t count);

}  // namespace ascsim::numerics
