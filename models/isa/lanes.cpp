#include "models/isa/lanes.h"

namespace ascsim::isa {

const Layout kVectorLayout{
    "vector",
    {ASCSIM_FIELD(VectorParams, mask), ASCSIM_FIELD(VectorParams, scalar), ASCSIM_FIELD(VectorParams, block_stride),
     ASCSIM_FIELD(VectorParams, repeat_stride), ASCSIM_FIELD(VectorParams, repeats),
     ASCSIM_FIELD(VectorParams, counter), ASCSIM_FIELD(VectorParams, variant)}};

Lanes::Lanes(const Instruction& instruction) : instruction_(instruction), params_(instruction.params<VectorParams>()) {
    unsigned widest = 8;
    for (std::size_t i = 0; i < kVectorOperands; ++i) {
        widest = std::max(widest, bits_of(instruction.operands[i].type));
    }
    per_repeat_ = 8 * kRepeatBytes / widest;
    piece_ = per_repeat_;
    repeats_ = params_.counter ? ceil_div(params_.mask[0], per_repeat_) : params_.repeats;
    full_ = !params_.counter && next_lane(0, false) == per_repeat_;
    dense_ = params_.counter || full_;
    for (std::size_t i = 0; i < kVectorOperands; ++i) {
        if (!instruction.operands[i].present()) {
            continue;
        }
        const unsigned bits = bits_of(instruction.operands[i].type);
        if (params_.block_stride[i] != kBlockBytes) {
            piece_ = std::min(piece_, 8 * kBlockBytes / bits);
        }
        dense_ =
            dense_ && piece_ == per_repeat_ && (repeats_ <= 1 || params_.repeat_stride[i] == per_repeat_ * bits / 8);
    }
}

std::uint32_t Lanes::next_lane(std::uint32_t from, bool enabled) const {
    for (; from < 128; from = (from / 64 + 1) * 64) {
        const std::uint64_t rest = (enabled ? params_.mask[from / 64] : ~params_.mask[from / 64]) >> (from % 64);
        if (rest != 0) {
            return std::min(per_repeat_, from + static_cast<std::uint32_t>(__builtin_ctzll(rest)));
        }
    }
    return enabled ? per_repeat_ : std::min(per_repeat_, from);
}

bool Lanes::describe(Description& description, VectorClass cost) const {
    const bool in_range =
        params_.counter ? description.require_range("count", static_cast<std::int64_t>(params_.mask[0]), 0, INT32_MAX)
                        : description.require_range("repeatTime", params_.repeats, 0, 255);
    if (!in_range) {
        return false;
    }
    description.work.repeats = repeats_;
    description.work.vector_class = cost;
    std::uint64_t lanes = 0;
    for_each_span(0, [&](std::uint32_t first, std::uint32_t end) { lanes += end - first; });
    description.work.operations = params_.counter ? params_.mask[0] : lanes * repeats_;
    return true;
}

void Lanes::add_access(Description& description, std::uint8_t operand, AccessKind kind) const {
    if (!description.require_space(instruction_, operand, {Space::UB}) || repeats_ == 0) {
        return;
    }
    const Operand& place = instruction_.operands[operand];
    const unsigned bits = bits_of(place.type);
    const std::uint64_t block_stride = params_.block_stride[operand];
    const std::uint64_t repeat_stride = params_.repeat_stride[operand];
    unsigned blocks = 0;
    const auto add = [&](std::uint64_t first_repeat, std::uint64_t count) {
        for_each_span(first_repeat, [&](std::uint32_t first, std::uint32_t last) {
            std::uint32_t byte = first * bits / 8;
            const std::uint32_t end = (last * bits + 7) / 8;
            blocks |= (1U << ceil_div(end, kBlockBytes)) - (1U << (byte / kBlockBytes));
            // A partial block, whole blocks, a partial block; all one run when the blocks touch.
            while (byte < end) {
                const std::uint32_t whole =
                    block_stride != kBlockBytes && byte % kBlockBytes == 0 ? (end - byte) / kBlockBytes : 0;
                const std::uint32_t run =
                    block_stride == kBlockBytes ? end - byte : std::min(end - byte, kBlockBytes - byte % kBlockBytes);
                const std::uint64_t offset =
                    first_repeat * repeat_stride + byte / kBlockBytes * block_stride + byte % kBlockBytes;
                description.access(instruction_, operand, kind,
                                   {offset, run, {{std::max(whole, 1U), block_stride}, {count, repeat_stride}}});
                byte += std::max(whole, 1U) * run;
            }
        });
    };
    if (dense_) {
        description.access(instruction_, operand, kind, {0, bytes_of(place.type, total())});
        blocks = (1U << ceil_div(bytes_of(place.type, std::min<std::uint64_t>(total(), per_repeat_)), kBlockBytes)) - 1;
    } else {
        const std::uint64_t whole = params_.counter ? params_.mask[0] / per_repeat_ : repeats_;
        if (whole != 0) {
            add(0, whole);
        }
        if (whole != repeats_) {
            add(whole, 1);
        }
    }
    if (kind != AccessKind::Read && block_stride == 0 && (blocks & (blocks - 1)) != 0) {
        description.object(Rule::Parameter, "has a destination block stride of 0, so its blocks overwrite each other",
                           "use a dstBlkStride of at least 1");
    }
    description.streams.push_back({place.address, params_.block_stride[operand], params_.repeat_stride[operand],
                                   static_cast<std::uint8_t>(blocks), kind != AccessKind::Read});
}

void Lanes::feed(LaneSink& sink, unsigned operand) const {
    const unsigned to_bits = bits_of(instruction_.operands[0].type);
    const unsigned from_bits = bits_of(instruction_.operands[operand].type);
    for_each_run([&](std::uint64_t repeat, std::uint32_t lane, std::uint64_t count) {
        sink.feed(Space::UB, address(0, repeat, lane), to_bits, Space::UB, address(operand, repeat, lane), from_bits,
                  count);
    });
}

}  // namespace ascsim::isa
