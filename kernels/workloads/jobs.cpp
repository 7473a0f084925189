#include "kernels/workloads/jobs.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "acl/acl.h"
#include "kernels/workloads/tiler.h"
#include "models/spec/text.h"
#include "platforms/device/process.h"

namespace ascsim::workloads {
namespace {

using Size = std::uint64_t;

constexpr Size kCopiedAtOnce = 1U << 20U;

void require(aclError status) {
    if (status != ACL_SUCCESS) {
        throw UsageError(fmt::format("the runtime refused a call of the workload, with error {}", status));
    }
}

template <typename T>
void upload(std::uint8_t* to, const std::vector<T>& values) {
    const Size bytes = values.size() * sizeof(T);
    if (bytes != 0) {
        require(aclrtMemcpy(to, bytes, values.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE));
    }
}

RowTiling rows_of(Type in, Type out, Size rows, Size columns) {
    return {in, out, static_cast<std::uint32_t>(rows), static_cast<std::uint32_t>(columns)};
}

std::string describe(const RowTiling& t, std::uint32_t blocks) {
    return fmt::format("{}x{} on {} vector cores", t.tile_rows, t.tile_columns, blocks);
}

// The weights as the kernel wants them: by group, tile of filters, fractal of the depth, filter, and place in that.
struct PackedWeights {
    const Product& product;
    const ProductTiling& t;

    float operator[](Size index) const {
        const ProductShape& s = t.shape;
        const Size c0 = kBlockBytes / size_of(t.in);
        const Size filters = round_up(s.filters, kSide);
        const Size within = index % (filters * t.depth);
        const Size first = within / t.depth / t.tile.n * t.tile.n;
        const Size width = std::min<Size>(t.tile.n, filters - first);
        const Size row = (within - first * t.depth) / c0;
        const Size filter = first + row % width;
        const Size fractal = row / width;
        const Size place = fractal * c0 + index % c0;
        const Size tap = t.few_channels != 0 ? place / kFewChannels : fractal % s.taps();
        const Size channel = t.few_channels != 0 ? place % kFewChannels : fractal / s.taps() * c0 + index % c0;
        const bool exists = filter < s.filters && tap < s.taps() && channel < s.channels;
        return exists ? weight_of(product, index / (filters * t.depth), filter, tap, channel) : 0;
    }
};

// Column mask_origin of the first row stands for a key at that query's own position.
std::vector<float> mask_of(const AttentionTiling& t) {
    std::vector<float> mask(Size{t.rows} * t.mask_pitch);
    for (Size index = 0; index < mask.size(); ++index) {
        const Size query = t.mask_origin + t.causal * (index / t.mask_pitch);
        const Size key = index % t.mask_pitch;
        mask[index] = key <= query && (t.window == 0 || key + t.window > query) ? 0 : kMasked;
    }
    return mask;
}

}  // namespace

Jobs::Jobs(const Workload& workload, const ChipSpec& spec, const Kernels& kernels) : spec_(spec), kernels_(kernels) {
    for (const Layer& layer : workload.layers) {
        try {
            jobs_.push_back(std::visit([this](const auto& work) { return plan(work); }, layer.work));
        } catch (const UsageError& error) {
            throw UsageError(fmt::format("layer {} ({}) on {}: {}", layer.name, layer.shape, spec.name, error.what()));
        }
    }
    double total = 0;
    for (const auto& [name, buffer] : buffers_) {
        total += static_cast<double>(buffer.bytes);
    }
    if (total > static_cast<double>(spec.hbm.size_bytes)) {
        throw UsageError(
            fmt::format("one instance of each layer takes {:.3g} GiB, more than the HBM of {}; lower batch "
                        "or tokens, or raise hbm.size_bytes",
                        total / 0x1p30, spec.name));
    }
    require(aclInit(nullptr));
    require(aclrtSetDevice(0));
    for (auto& [name, buffer] : buffers_) {
        void* address = nullptr;
        require(aclrtMalloc(&address, buffer.bytes, ACL_MEM_MALLOC_HUGE_FIRST));
        buffer.address = static_cast<std::uint8_t*>(address);
    }
}

std::string Jobs::run(std::size_t layer, bool with_data) const {
    const Job& job = jobs_[layer];
    if (with_data) {
        job.write_inputs();
    }
    job.launch();
    require(aclrtSynchronizeDevice());
    for (std::size_t i = 0; with_data && i < job.expectations.size(); ++i) {
        const Tensor& tensor = job.expectations[i].tensor;
        std::vector<std::uint8_t> bytes(tensor.size() * size_of(tensor.type));
        require(aclrtMemcpy(bytes.data(), bytes.size(), address(tensor), bytes.size(), ACL_MEMCPY_DEVICE_TO_HOST));
        if (std::string mismatch = first_mismatch(job.expectations[i], bytes); !mismatch.empty()) {
            return mismatch;
        }
    }
    return {};
}

Tensor Jobs::fresh(Type type, Size rows, Size columns) { return {std::to_string(++unnamed_), type, rows, columns}; }

std::uint8_t* Jobs::address(const Tensor& tensor) const {
    return buffers_.at(tensor.buffer).address + tensor.first_row * tensor.columns * size_of(tensor.type);
}

template <typename Tiling>
std::function<void()> Jobs::launcher(Kernels::Launch<Tiling> launch, std::uint32_t blocks, const Tiling& tiling,
                                     const std::vector<Tensor>& tensors) {
    for (const Tensor& tensor : tensors) {
        // A copy of whole blocks may pass the end.
        Size& bytes = buffers_[tensor.buffer].bytes;
        bytes = std::max(bytes, (tensor.first_row + tensor.rows) * tensor.columns * size_of(tensor.type) + kBlockBytes);
    }
    return [=] {
        std::vector<std::uint8_t*> gm(tensors.size());
        std::transform(tensors.begin(), tensors.end(), gm.begin(),
                       [&](const Tensor& tensor) { return address(tensor); });
        launch(blocks, tiling, gm.data());
    };
}

template <typename Values>
void Jobs::write(const Tensor& tensor, const Values& values, Size first, Size count) const {
    const Size size = size_of(tensor.type);
    const Size end = count != 0 ? first + count : tensor.size();
    for (std::vector<std::uint8_t> bytes; first < end; first += kCopiedAtOnce) {
        const Size piece = std::min(kCopiedAtOnce, end - first);
        bytes.resize(piece * size);
        for (Size i = 0; i < piece; ++i) {
            encode(values[first + i], tensor.type, &bytes[i * size]);
        }
        upload(address(tensor) + first * size, bytes);
    }
}

Job Jobs::plan(const Product& p) {
    const Tiled<ProductTiling> tiled = tile(p, spec_);
    const ProductTiling t = tiled.tiling;
    const Tensor weights = fresh(t.in, t.shape.groups * round_up(t.shape.filters, kSide), t.depth);
    float scale = 0;
    std::memcpy(&scale, &t.scale_bits, sizeof scale);
    const auto launch = [=, start = launcher(kernels_.product, tiled.blocks, t, {p.in, weights, p.out})] {
        if (p.twin) {
            Simulation& simulation = process::simulation();
            const Size begin = simulation.memory().gm_address(address(*p.twin)).value_or(0);
            simulation.l2().preload({begin, begin + p.twin->size() * size_of(p.twin->type)});
        }
        start();
    };
    return {fmt::format("{}x{}x{} in chunks of {} on {} cores", t.lines * t.span, t.tile.n, t.tile.k, t.tile.chunk,
                        tiled.blocks),
            [=] {
                write(p.in, kInput);
                write(weights, PackedWeights{p, t});
            },
            launch, expected(p, t.in != Type::Int8 ? 1 : scale * kInt8Steps * (t.out == Type::Int8 ? 1 : kInt8Steps))};
}

Job Jobs::plan(const Attention& a) {
    const Tiled<AttentionTiling> tiled = tile(a, spec_);
    const AttentionTiling t = tiled.tiling;
    const Tensor mask = fresh(Type::Int8, t.rows, t.mask_pitch * sizeof(float));
    const Tensor workspaces = fresh(Type::Int8, 2 * Size{tiled.blocks}, t.slot_bytes());
    return {fmt::format("{}x{} in strips of {} on {} cores", t.rows, t.block, t.strip, tiled.blocks),
            [=] {
                write(a.queries, kQueries);
                write(a.keys, kKeys);
                write(a.values, kValues);
                upload(address(mask), mask_of(t));
            },
            launcher(kernels_.attention, tiled.blocks, t, {a.queries, a.keys, a.values, mask, a.out, workspaces}),
            expected(a)};
}

Job Jobs::plan(const Norm& n) {
    NormTiling t{rows_of(n.update.type, n.out.type, n.out.rows, n.out.columns), n.centred ? 1U : 0U, n.epsilon};
    const std::uint32_t blocks = tile(t, {NormTiling::kBuffers, 4, 1, /*whole_rows=*/true}, spec_);
    const Tensor gains = fresh(t.in, 1, t.columns);
    return {describe(t, blocks),
            [=] {
                write(n.update, kInput);
                write(n.residual, kResidual);
                write(gains, kWeights);
            },
            launcher(kernels_.norm, blocks, t, {n.update, n.residual, gains, n.out}), expected(n)};
}

Job Jobs::plan(const Rotary& r) {
    const Size width = r.keys.columns;
    RotaryTiling t{rows_of(r.in.type, r.in.type, r.prefill ? r.tokens : r.sequences, width / 2)};
    t.runs = r.prefill ? r.sequences : 1;
    t.heads = r.heads;
    t.kv_heads = r.kv_heads;
    t.rotates = r.rotates ? 1 : 0;
    t.normalises = r.normalises ? 1 : 0;
    t.cache_run = r.keys.size() / r.sequences;
    t.cache_head = t.cache_run / r.kv_heads;
    t.cache_row = r.prefill ? width : t.cache_run;
    t.cache_start = r.prefill ? 0 : (r.tokens - 1) * width;
    t.epsilon = r.epsilon;
    const Size copies = t.runs * (r.in.columns / width);
    const std::uint32_t blocks = tile(t, {RotaryTiling::kBuffers, 4, copies, false, /*one_tile_wide=*/true}, spec_);
    const Tensor angles = fresh(t.in, r.in.rows, width);
    const Tensor gains = fresh(t.in, 2, width);
    return {describe(t, blocks),
            [=] {
                write(r.in, kInput);
                write(angles, kAngles);
                write(gains, kWeights);
            },
            launcher(kernels_.rotary, blocks, t, {r.in, angles, gains, r.queries, r.keys, r.values}), expected(r)};
}

Job Jobs::plan(const Activation& a) {
    ActivationTiling t{rows_of(a.in.type, a.out.type, a.out.rows, a.out.columns), a.gelu ? 1U : 0U, a.gated ? 1U : 0U};
    const std::uint32_t blocks = tile(t, {ActivationTiling::kBuffers, 2 + t.gated}, spec_);
    return {describe(t, blocks),
            [=] {
                write(a.up, kUp);
                write(a.in, kInput);
            },
            launcher(kernels_.activation, blocks, t, {a.in, a.up, a.out}), expected(a)};
}

Job Jobs::plan(const Gather& g) {
    GatherTiling t{rows_of(g.in.type, g.out.type, g.out.rows, g.out.columns), g.terms};
    RowWork work{GatherTiling::kBuffers, 2 + g.terms};
    work.loads_per_row = g.terms;
    const std::uint32_t blocks = tile(t, work, spec_);
    const Size entries = g.out.rows * g.terms;
    const Tensor sources = fresh(Type::Int8, entries, sizeof(std::uint32_t));
    const Tensor weights = fresh(Type::Int8, entries, sizeof(float));
    const auto write_inputs = [=] {
        if (g.in.rows <= entries || g.terms == 0) {
            write(g.in, kInput);
            return;
        }
        for (Size entry = 0; entry < entries; ++entry) {
            write(g.in, kInput, g.source(entry / g.terms, entry % g.terms) * g.in.columns, g.in.columns);
        }
    };
    // The scalar unit reads the tables, so they are needed without data too.
    const auto launch = [=, start = launcher(kernels_.gather, blocks, t, {g.in, sources, weights, g.out})] {
        std::vector<std::uint32_t> rows(entries);
        std::vector<float> factors(entries);
        for (Size entry = 0; entry < entries; ++entry) {
            rows[entry] = static_cast<std::uint32_t>(g.source(entry / g.terms, entry % g.terms));
            factors[entry] = kWeights[entry];
        }
        upload(address(sources), rows);
        upload(address(weights), factors);
        start();
    };
    return {describe(t, blocks), write_inputs, launch, expected(g)};
}

}  // namespace ascsim::workloads
