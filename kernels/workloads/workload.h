// A network as a list of distinct layers, read from a Hugging Face config.json or a SCALE-Sim topology.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "kernels/workloads/device/tilings.h"

namespace ascsim::workloads {

// A row-major matrix. Layers that name the same buffer share its addresses, and so its lines in L2.
struct Tensor {
    std::string buffer;
    Type type = Type::Half;
    std::uint64_t rows = 0, columns = 0;
    std::uint64_t first_row = 0;

    std::uint64_t size() const { return rows * columns; }
};

struct Product {
    Tensor in, out;
    ProductShape shape;
    std::uint32_t filters_per_channel = 0;  // not 0: depthwise, so that each group's weights are diagonal
    // The result of an equal layer that comes just before this one, and is not simulated.
    std::optional<Tensor> twin = {};
};

struct Attention {
    Tensor queries, keys, values, out;
    std::uint32_t sequences, heads, kv_heads, tokens, window;
    bool prefill;
};

struct Norm {
    Tensor update, residual, out;
    bool centred;
    float epsilon;
};

struct Rotary {
    Tensor in, queries, keys, values;
    std::uint32_t sequences, heads, kv_heads, tokens;
    bool prefill, rotates, normalises;
    float epsilon;
};

struct Activation {
    Tensor in, up, out;
    bool gelu, gated;
};

struct Gather {
    Tensor in, out;
    std::uint32_t terms;
    std::function<std::uint64_t(std::uint64_t row, std::uint32_t term)> source;
};

struct Layer {
    std::string name, kind, shape;
    std::uint64_t count;
    std::uint64_t operations;  // the multiplications and additions of its products, without padding
    std::variant<Product, Attention, Norm, Rotary, Activation, Gather> work;
};

struct Workload {
    std::string title;
    std::string unit;  // what one pass yields: tokens, images or passes
    std::uint64_t units = 1;
    std::uint64_t resident_bytes = 0;  // the weights and KV caches of all layers
    std::vector<Layer> layers;
};

constexpr std::uint64_t kLargestSize = 1U << 20U, kMostRows = 1U << 26U;

// The NAME=VALUE words after `--`. All calls throw UsageError.
class Arguments {
public:
    Arguments(const std::vector<std::string>& words, const std::vector<std::string>& names);

    bool has(const std::string& name) const { return values_.count(name) != 0; }
    std::uint32_t number(const std::string& name, std::uint32_t otherwise) const;
    std::string choice(const std::string& name, const std::vector<std::string>& choices) const;  // else the first
    Type type(Type otherwise) const;

private:
    std::map<std::string, std::string> values_;
};

const char* name_of(Type type);
// From 1 to `most`. Throws UsageError, which starts with `place`.
std::uint32_t whole_number(const std::string& text, const std::string& place, std::uint64_t most = kLargestSize);
// `groups` products of (rows x k) and (k x n), which lie one below the other in `in` and `out`.
Layer gemm_layer(const std::string& name, std::uint64_t count, const Tensor& in, const Tensor& out,
                 std::uint32_t groups = 1);

bool is_workload(const std::filesystem::path& file);
// These throw UsageError.
Workload read_workload(const std::filesystem::path& file, const std::vector<std::string>& words);
Workload read_decoder(const std::string& file, const std::string& text, const std::vector<std::string>& words);
Workload read_topology(const std::string& file, const std::string& text, const std::vector<std::string>& words);

}  // namespace ascsim::workloads
