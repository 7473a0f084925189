// A tensor of the Tensor API without its types, and the calls that turn such operands into instructions.
#pragma once

#include <cstdint>

#include "models/numerics/data_type.h"
#include "models/spec/names.h"

#pragma ascsim on_demand Te

namespace ascsim::api::te {

// What a layout's pattern means to the hardware.
enum class Form : std::uint8_t {
    ND,
    DN,
    NZ,
    ZN,
    ZZ,
    NN,
    ScaleAND,
    ScaleBDN,
    ScaleADN,
    ScaleBND,
    NCHW,
    NHWC,
    NC1HWC0,
    Unknown,
};

// Up to NCHW, each form is next to that of its transpose.
constexpr Form transposed(Form form) { return form < Form::NCHW ? static_cast<Form>(index_of(form) ^ 1U) : form; }

// One side of a matrix: `outer` groups of `inner` elements. Strides count elements.
struct Side {
    std::int64_t inner = 1;
    std::int64_t outer = 1;
    std::int64_t inner_stride = 0;
    std::int64_t outer_stride = 0;

    constexpr std::int64_t size() const { return inner * outer; }
};

// For a layout without a pattern. At compile time, the numbers that are not static are -1.
constexpr Form form_of(const Side& rows, const Side& columns) {
    if (rows.inner == 1 && columns.inner == 1) {
        return columns.outer_stride == 1 ? Form::ND : rows.outer_stride == 1 ? Form::DN : Form::Unknown;
    }
    if (columns.inner > 1 && columns.inner_stride == 1) {
        const std::int64_t fractal = rows.inner * columns.inner;
        const bool by_rows = columns.inner == 2 || (columns.outer_stride == fractal && rows.outer_stride != fractal);
        return rows.inner == 16                        ? (by_rows ? Form::ZZ : Form::NZ)
               : rows.inner == 1 && columns.inner == 2 ? Form::ScaleADN
                                                       : Form::Unknown;
    }
    return rows.inner > 1 && rows.inner_stride == 1 ? transposed(form_of(columns, rows)) : Form::Unknown;
}

// A feature map counts as a matrix with a row for each pixel: its rows are (W, H), and its batch is N.
struct Matrix {
    const volatile void* data = nullptr;
    Space space = Space::None;  // None: only the pointer tells
    DataType type = DataType::None;
    Form form = Form::Unknown;
    bool bypasses_l2 = false;
    bool is_batch = false;
    std::int64_t count = 1;  // of matrices
    std::int64_t stride = 0;
    Side rows;
    Side columns;
};

// Whether a copy between two memories can turn one form into another.
constexpr bool converts(Space from, Space to, Form source, Form result) {
    const bool flat = source == Form::ND || source == Form::DN;
    const bool fractals = source == Form::NZ || source == Form::ZN;
    switch (to) {
        case Space::L0A:
            return result == Form::NZ && (fractals || source == Form::NC1HWC0);
        case Space::L0B:
            return result == Form::ZN && fractals;
        case Space::L0AScale:
            return source == Form::ZZ && result == Form::ZZ;
        case Space::L0BScale:
            return source == Form::NN && result == Form::NN;
        case Space::BT:
        case Space::FB:
            return source == Form::ND && result == Form::ND;
        default:
            break;
    }
    if (from == Space::L0C) {
        return source == Form::NZ && (result <= Form::NZ || (to == Space::GM && result >= Form::NCHW));
    }
    if (from == Space::GM && to == Space::L1) {
        return (flat && (result == Form::NZ || result == Form::ZN)) ||
               (result == Form::ZZ && (source == Form::ScaleAND || source == Form::ScaleADN)) ||
               (result == Form::NN && (source == Form::ScaleBND || source == Form::ScaleBDN)) ||
               (result == Form::NC1HWC0 && source >= Form::NCHW) || (source == result && source <= Form::NN);
    }
    const bool makes_fractals =
        (source == Form::ND && result == Form::NZ) || (source == Form::DN && result == Form::ZN);
    return (source == result && source <= Form::NN) || (makes_fractals && from == Space::UB && to == Space::L1);
}

struct Route {
    const char* name;
    Space from, to;
};

// What the FixPipe does on the way out of L0C.
struct ResultOptions {
    bool hybrid = false;
    bool relu = false;
    bool splits_channels = false;
    std::uint8_t dual = 0;
    std::uint8_t unit_flag = 0;
    bool second_ub = false;
    bool has_scale = false;
    std::uint64_t scale = 0;
    const Matrix* scales = nullptr;
};

// Img2ColParams, with the bits of its padding value.
struct Windows {
    std::uint16_t m, k;
    std::uint8_t pads[4];
    std::uint8_t stride_w, stride_h, filter_w, filter_h, dilation_w, dilation_h;
    bool wide, tall, transposes, second_map;
    std::uint64_t pad_value;
};

struct Product {
    std::uint16_t m, n, k;
    std::uint8_t unit_flag;
    bool from_zero, from_bias_table, no_gemv, scaled;
};

void move(const Route& route, const Matrix& to, const Matrix& from);
void move(const Route& route, const Matrix& to, const Matrix& from, const ResultOptions& options);
void move(const Route& route, const Matrix& to, const Matrix& from, const Windows& windows);
void multiply(const Matrix& c, const Matrix& a, const Matrix& b, const Matrix* bias, const Product& product);

}  // namespace ascsim::api::te
