#include "kernels/workloads/reference.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace ascsim::workloads {
namespace {

using Size = std::uint64_t;

constexpr Size kCheckedTerms = 1U << 25U, kFewestSamples = 64;
constexpr double kFloatError = 1e-4;

double precision_of(Type type) { return type == Type::Bfloat16 ? 0x1p-7 : 0x1p-10; }

// An element of a token's row of queries, keys and values.
double rotated(const Rotary& r, Size token, Size head, Size column) {
    const Size width = r.keys.columns;
    const Size half = width / 2;
    const Size start = token * r.in.columns + head * width;
    if (head >= r.heads + r.kv_heads) {
        return kInput[start + column];
    }
    double squares = 0;
    for (Size i = 0; r.normalises && i < width; ++i) {
        squares += kInput[start + i] * kInput[start + i];
    }
    const auto x = [&](Size i) {
        const double gain = kWeights[(head < r.heads ? 0 : width) + i];
        return kInput[start + i] *
               (r.normalises ? gain / std::sqrt(squares / static_cast<double>(width) + r.epsilon) : 1);
    };
    const double cosine = kAngles[token * width + column % half];
    const double sine = kAngles[token * width + half + column % half];
    return !r.rotates ? x(column) : x(column) * cosine + (column < half ? -x(column + half) : x(column - half)) * sine;
}

}  // namespace

float weight_of(const Product& p, Size group, Size filter, Size tap, Size channel) {
    const ProductShape& s = p.shape;
    if (p.filters_per_channel != 0 && filter / p.filters_per_channel != channel) {
        return 0;
    }
    return kWeights[((group * s.filters + filter) * s.taps() + tap) * s.channels + channel];
}

std::vector<Expectation> expected(const Product& p, double scale) {
    const ProductShape& s = p.shape;
    const Size pixels = Size{s.images} * s.out_height() * s.out_width();
    const auto value = [=](Size row, Size column) {
        // Experts lie one below the other, and the groups of a depthwise layer side by side.
        const Size group = row / pixels + column / s.filters;
        const Size x = row % s.out_width();
        const Size y = row / s.out_width() % s.out_height();
        const Size image = row % pixels / s.out_width() / s.out_height();
        double sum = 0;
        for (Size tap = 0; tap < s.taps(); ++tap) {
            const Size line = image * s.height + y * s.stride + tap / s.filter_width;
            const Size start = group * s.in_group + (line * s.width + x * s.stride + tap % s.filter_width) * s.in_pitch;
            for (Size channel = 0; channel < s.channels; ++channel) {
                sum += kInput[start + channel] * weight_of(p, group, column % s.filters, tap, channel);
            }
        }
        return sum * scale;
    };
    return {{p.out, Size{s.taps()} * s.channels, kFloatError, value}};
}

std::vector<Expectation> expected(const Attention& a) {
    const Size width = a.keys.columns;
    const Size capacity = a.keys.rows / a.sequences / a.kv_heads;
    const auto value = [=](Size row, Size column) {
        const Size head = column / width;
        const Size position = a.prefill ? row % a.tokens : a.tokens - 1;
        const Size sequence = a.prefill ? row / a.tokens : row;
        const Size cache = (sequence * a.kv_heads + head / (a.heads / a.kv_heads)) * capacity;
        double sum = 0;
        double total = 0;
        for (Size key = a.window != 0 && position >= a.window ? position + 1 - a.window : 0; key <= position; ++key) {
            double score = 0;
            for (Size i = 0; i < width; ++i) {
                score += kQueries[(row * a.heads + head) * width + i] * kKeys[(cache + key) * width + i];
            }
            const double weight = std::exp(score / std::sqrt(static_cast<double>(width)));
            total += weight;
            sum += weight * kValues[(cache + key) * width + column % width];
        }
        return sum / total;
    };
    // The weights are rounded to the result's type before they meet the values.
    return {{a.out, a.tokens * width, precision_of(a.out.type), value}};
}

std::vector<Expectation> expected(const Norm& n) {
    const Size width = n.out.columns;
    const auto sum = [=](Size row, Size column) -> double {
        return kInput[row * width + column] + kResidual[row * width + column];
    };
    const auto value = [=](Size row, Size column) {
        double mean = 0;
        for (Size i = 0; n.centred && i < width; ++i) {
            mean += sum(row, i) / static_cast<double>(width);
        }
        double variance = 0;
        for (Size i = 0; i < width; ++i) {
            variance += (sum(row, i) - mean) * (sum(row, i) - mean) / static_cast<double>(width);
        }
        return (sum(row, column) - mean) / std::sqrt(variance + n.epsilon) * kWeights[column];
    };
    return {{n.residual, 1, 0, sum}, {n.out, 4 * width, kFloatError, value}};
}

std::vector<Expectation> expected(const Rotary& r) {
    const Size width = r.keys.columns;
    const Size capacity = r.keys.rows / r.sequences / r.kv_heads;
    const Size fresh = r.prefill ? r.tokens : 1;
    const auto cache = [=](const Tensor& tensor, Size first_head) -> Expectation {
        // The rows are counted token by token.
        return {
            tensor,
            width,
            kFloatError,
            [=](Size row, Size column) { return rotated(r, row / r.kv_heads, first_head + row % r.kv_heads, column); },
            r.in.rows * r.kv_heads,
            [=](Size row) {
                const Size token = row / r.kv_heads;
                return (token / fresh * r.kv_heads + row % r.kv_heads) * capacity + r.tokens - fresh + token % fresh;
            }};
    };
    return {{r.queries, width, kFloatError,
             [=](Size row, Size column) { return rotated(r, row, column / width, column % width); }},
            cache(r.keys, r.heads),
            cache(r.values, r.heads + r.kv_heads)};
}

std::vector<Expectation> expected(const Activation& a) {
    const auto value = [=](Size row, Size column) {
        const Size at = row * a.in.columns + column;
        const double x = kInput[at];
        const double y =
            a.gelu ? x / 2 * (1 + std::tanh(std::sqrt(2 / M_PI) * (x + 0.044715 * x * x * x))) : x / (1 + std::exp(-x));
        return a.gated ? y * kUp[at] : y;
    };
    return {{a.out, 16, kFloatError, value}};
}

std::vector<Expectation> expected(const Gather& g) {
    const auto value = [=](Size row, Size column) {
        double sum = g.terms == 0 ? kInput[row * g.in.columns + column] : 0;
        for (std::uint32_t term = 0; term < g.terms; ++term) {
            sum += kInput[g.source(row, term) * g.in.columns + column] *
                   (g.terms == 1 ? 1 : kWeights[row * g.terms + term]);
        }
        return sum;
    };
    return {{g.out, 8 * (g.terms + Size{1}), 0, value}};
}

std::string first_mismatch(const Expectation& e, const std::vector<std::uint8_t>& bytes) {
    const Tensor& tensor = e.tensor;
    const Size size = (e.place ? e.rows : tensor.rows) * tensor.columns;
    const Size samples = std::min(size, std::max(kFewestSamples, kCheckedTerms / e.terms));
    for (Size sample = 0; sample < samples; ++sample) {
        const Size index = samples == size ? sample : sample == 1 ? size - 1 : scrambled(sample) % size;
        const Size row = index / tensor.columns;
        const Size column = index % tensor.columns;
        const Size place = e.place ? e.place(row) : row;
        const double got = decode(&bytes[(place * tensor.columns + column) * size_of(tensor.type)], tensor.type);
        double want = e.value(row, column);
        double allowed = e.error + std::abs(want) * precision_of(tensor.type);
        if (tensor.type == Type::Int8) {
            want = std::clamp(want, -128.0 / kInt8Steps, 127.0 / kInt8Steps);
            allowed += 0.5 / kInt8Steps;
        }
        if (!(std::abs(got - want) <= allowed)) {
            return fmt::format("row {}, column {} of \"{}\" is {:.6g}, not {:.6g}", place, column, tensor.buffer, got,
                               want);
        }
    }
    return {};
}

}  // namespace ascsim::workloads
