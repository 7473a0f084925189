// Image to column. What lies beyond the matrix's last row or column is zero.
#include "models/isa/families/load3d.h"

#include <cstring>

#include "models/execute/execute.h"
#include "models/execute/square.h"
#include "models/numerics/formats.h"

namespace ascsim::execute {
namespace {

using isa::kFractalBytes, isa::kFractalRows;
constexpr std::uint64_t kRowBytes = kFractalBytes / kFractalRows;

class Window {
public:
    Window(const Context& context, const isa::Load3dShape& shape) : context_(context), s_(shape), p_(shape.params) {
        for (std::uint64_t i = 0; i < s_.c0; ++i) {
            numerics::store_element(padding_, context.instruction.operands[0].type, i, p_.pad_value);
        }
    }

    // One fractal of the window: in L1 itself if it lies there in one piece, or else gathered into `scratch`.
    const std::uint8_t* fractal(std::uint64_t row, std::uint64_t column, std::uint8_t* scratch) const {
        const std::uint64_t m = s_.first_m(row);
        const std::uint64_t k1 = s_.k1(column);
        const std::uint64_t height = s_.out_height * s_.out_width;
        const bool inside = row < s_.rows && column < s_.columns;
        if (inside && s_.pointwise && p_.boundary == 0 && k1 < s_.whole_planes && m + kFractalRows <= height) {
            return context_.start_of(1) + s_.plane(k1) + m * kRowBytes;
        }
        std::memset(scratch, 0, kFractalBytes);
        for (std::uint64_t i = 0; inside && i < kFractalRows && m + i < height; ++i) {
            gather(scratch + i * kRowBytes, m + i, k1);
        }
        return scratch;
    }

private:
    void gather(std::uint8_t* to, std::uint64_t m, std::uint64_t k1) const {
        if (k1 < s_.whole_planes * s_.taps) {
            std::memcpy(to, pixel(m, k1 % s_.taps, k1 / s_.taps, kRowBytes), kRowBytes);
            return;
        }
        // The pixels of a narrow last plane share a row, tap after tap.
        const std::uint64_t bytes = s_.last_channels * s_.bits / 8;
        const std::uint64_t together = bytes == 0 ? 0 : kRowBytes / bytes;
        const std::uint64_t first = (k1 - s_.whole_planes * s_.taps) * together;
        for (std::uint64_t i = 0; i < together && first + i < s_.taps; ++i) {
            for (std::uint64_t byte = 0; byte < bytes; ++byte) {
                to[i * bytes + byte] = *pixel(m, first + i, s_.whole_planes, bytes, byte);
            }
        }
    }

    const std::uint8_t* pixel(std::uint64_t m, std::uint64_t tap, std::uint64_t c1, std::uint64_t bytes,
                              std::uint64_t byte = 0) const {
        const std::uint64_t index = s_.pixel_of(m, tap);
        if (index == s_.kInPadding) {
            return padding_ + byte;
        }
        const std::uint64_t address = context_.instruction.operands[1].address + s_.plane(c1) + index * bytes + byte;
        const bool wraps = p_.boundary != 0 && address + (bytes == kRowBytes ? kRowBytes : 1) > p_.boundary;
        return context_.at(1, wraps ? address % p_.boundary / bytes * bytes + byte : address);
    }

    const Context& context_;
    const isa::Load3dShape& s_;
    const isa::Load3dParams& p_;
    std::uint8_t padding_[kRowBytes] = {};
};

void run_load3d(Context& context) {
    const isa::Load3dShape s(context.instruction, context.spec);
    const Window window(context, s);
    std::uint8_t scratch[kMaxSquareFractals + 1][kFractalBytes];
    const auto destination = [&](std::uint64_t row, std::uint64_t column) {
        return row < s.to_rows && column < s.to_columns
                   ? context.start_of(0) + (row * s.to_row_stride + column * s.to_column_stride) * kFractalBytes
                   : scratch[kMaxSquareFractals];
    };
    if (!s.transposes) {
        for (std::uint64_t column = 0; column < s.columns; ++column) {
            for (std::uint64_t row = 0; row < s.rows; ++row) {
                std::memcpy(destination(row, column), window.fractal(row, column, scratch[0]), kFractalBytes);
            }
        }
        return;
    }
    const std::uint64_t parts = isa::square_fractals(s.bits);
    const bool wide = s.bits == 32;
    std::uint8_t* to[kMaxSquareFractals] = {};
    const std::uint8_t* from[kMaxSquareFractals] = {};
    for (std::uint64_t j = 0; j < ceil_div(s.columns, wide ? parts : 1); ++j) {
        for (std::uint64_t i = 0; i < ceil_div(s.rows, wide ? 1 : parts); ++i) {
            for (std::uint64_t part = 0; part < parts; ++part) {
                from[part] = wide ? window.fractal(i, j * parts + part, scratch[part])
                                  : window.fractal(i * parts + part, j, scratch[part]);
                to[part] = wide ? destination(j, i * parts + part) : destination(j * parts + part, i);
            }
            transpose_square(to, from, s.bits);
        }
    }
}

const Registration kRegistration{isa::Family::Load3d, run_load3d};

}  // namespace
}  // namespace ascsim::execute
