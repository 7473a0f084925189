// Element-wise arithmetic, shared by the memory API, the Reg API and atomic copies.
#pragma once

#include <cstddef>
#include <cstdint>

#include "models/numerics/data_type.h"

namespace ascsim::numerics {

// Each operation, with the number of its sources. Recorded commands hold their positions, so a new one goes last.
// MulAdd is a x b + c, rounded once.
// clang-format off
#define ASCSIM_LANE_OPS(OP)                                                                                          \
    OP(Copy, 1) OP(Not, 1) OP(Abs, 1) OP(Neg, 1) OP(Relu, 1) OP(Exp, 1) OP(Ln, 1) OP(Log2, 1) OP(Log10, 1)           \
    OP(Sqrt, 1) OP(Rsqrt, 1) OP(Reciprocal, 1)                                                                       \
    OP(Add, 2) OP(Sub, 2) OP(Mul, 2) OP(Div, 2) OP(Max, 2) OP(Min, 2) OP(And, 2) OP(Or, 2) OP(Xor, 2)                \
    OP(ShiftLeft, 2) OP(ShiftRight, 2) OP(LeakyRelu, 2) OP(AddRelu, 2) OP(SubRelu, 2) OP(AbsSub, 2) OP(ExpSub, 2)    \
    OP(MulAdd, 3) OP(MulAddRelu, 3)
// clang-format on

#define ASCSIM_ENUMERATOR(name, arity) name,
enum class LaneOp : std::uint8_t { ASCSIM_LANE_OPS(ASCSIM_ENUMERATOR) };
#undef ASCSIM_ENUMERATOR

struct LaneOpRow {
    const char* name;
    unsigned arity;
};
#define ASCSIM_ROW(name, arity) {#name, arity},
inline constexpr LaneOpRow kLaneOps[] = {ASCSIM_LANE_OPS(ASCSIM_ROW)};
#undef ASCSIM_ROW
#undef ASCSIM_LANE_OPS

// Numbered as AscendC::CMPMODE.
enum class Comparison : std::uint8_t { Less, Greater, Equal, LessEqual, GreaterEqual, NotEqual };

constexpr unsigned arity_of(LaneOp op) { return kLaneOps[static_cast<unsigned>(op)].arity; }
constexpr const char* name_of(LaneOp op) { return kLaneOps[static_cast<unsigned>(op)].name; }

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
