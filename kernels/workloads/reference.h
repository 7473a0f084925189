// What each layer should give, element by element, in plain loops over doubles.
#pragma once

#include "kernels/workloads/values.h"
#include "kernels/workloads/workload.h"

namespace ascsim::workloads {

// A layer's inputs. Each kind of layer takes those that it has.
constexpr Seeded kInput{1}, kWeights{2}, kResidual{3}, kAngles{4}, kQueries{5, 8}, kKeys{6}, kValues{7}, kUp{8};

struct Expectation {
    Tensor tensor;
    std::uint64_t terms;  // what one element costs
    double error;         // allowed beyond the rounding of the result
    std::function<double(std::uint64_t row, std::uint64_t column)> value;
    // The rows that the layer writes, if not all.
    std::uint64_t rows = 0;
    std::function<std::uint64_t(std::uint64_t row)> place = {};
};

float weight_of(const Product& product, std::uint64_t group, std::uint64_t filter, std::uint64_t tap,
                std::uint64_t channel);

std::vector<Expectation> expected(const Product& product, double scale);
std::vector<Expectation> expected(const Attention& attention);
std::vector<Expectation> expected(const Norm& norm);
std::vector<Expectation> expected(const Rotary& rotary);
std::vector<Expectation> expected(const Activation& activation);
std::vector<Expectation> expected(const Gather& gather);

// Compares all elements, or a seeded sample if they cost too much. Describes the first that is wrong, if any.
std::string first_mismatch(const Expectation& expectation, const std::vector<std::uint8_t>& bytes);

}  // namespace ascsim::workloads
