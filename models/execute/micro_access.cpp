// Loads and stores of a vector function: which bytes of UB they move, and how those lie in registers.
#include "models/execute/micro_machine.h"
#include "models/numerics/formats.h"

namespace ascsim::execute {
namespace {

using isa::ByteMask;
using isa::kRegisterBytes;
using isa::lane_bytes;
using isa::LoadSpread;
using isa::MaskSpread;
using isa::MicroCode;
using isa::StoreSpread;

constexpr std::uint32_t kBlock = 32;
constexpr std::uint32_t kBlocks = kRegisterBytes / kBlock;
constexpr std::uint32_t kMaskBytes = sizeof(ByteMask);

// The contents of an unaligned-access register.
struct Unaligned {
    std::int64_t primed_begin;  // a load may start here without a new LoadUnAlignPre
    std::int64_t primed_end;
    std::int64_t held_address;  // the bytes that a store left after the last boundary
    std::uint32_t held;
    std::uint8_t bytes[kBlock];
    std::uint32_t reserved;
};
static_assert(sizeof(Unaligned) == kUnalignedBytes);

std::int64_t block_start(std::int64_t address) { return address & -std::int64_t{kBlock}; }

std::uint32_t loaded_bytes(LoadSpread spread, std::uint32_t width) {
    switch (spread) {
        case LoadSpread::Normal:
            return kRegisterBytes;
        case LoadSpread::Element:
            return width;
        case LoadSpread::Block:
            return kBlock;
        case LoadSpread::ElementPerBlock:
            return kBlocks * width;
        case LoadSpread::Twice:
        case LoadSpread::Widen2:
            return kRegisterBytes / 2;
        case LoadSpread::Widen4:
            return kRegisterBytes / 4;
        default:
            return 2 * kRegisterBytes;
    }
}

// Every `step`-th bit of a mask, packed into `to`. Returns the bytes.
std::uint32_t pack_mask(std::uint8_t* to, const ByteMask& mask, std::uint32_t step) {
    ByteMask packed;
    for (std::uint32_t bit = 0; bit * step < kRegisterBytes; ++bit) {
        packed.add(bit, mask.has(bit * step));
    }
    std::memcpy(to, packed.words, kMaskBytes / step);
    return kMaskBytes / step;
}

}  // namespace

bool MicroMachine::holds_bytes(isa::RegisterId id) const { return read<Unaligned>(id).held != 0; }

bool MicroMachine::can_plan(const Record& record) const {
    // No pointer lies this far from UB, and sums of such numbers cannot overflow.
    const auto is_address = [](std::int64_t value) { return value > -(1LL << 56U) && value < 1LL << 56U; };
    const MicroCode code = record.form.code;
    const auto state = read<Unaligned>(
        code >= MicroCode::StoreUnaligned && code <= MicroCode::StoreFlush ? record.results[0] : isa::RegisterId{});
    const bool strides = code == MicroCode::LoadBlocks || code == MicroCode::StoreBlocks;
    return is_address(record.address) && is_address(address_register) && is_address(state.held_address) &&
           (!strides || is_address(static_cast<std::int64_t>(record.scalar))) && state.held < kBlock &&
           squeezed_bytes <= kRegisterBytes;
}

void MicroMachine::add_run(MicroTransfer& transfer, std::int64_t address, std::uint32_t bytes,
                           std::uint32_t offset) const {
    if (bytes == 0 || transfer.outside) {
        return;
    }
    if (address < 0 || address > ub_bytes_ - bytes) {
        transfer.outside = true;
        transfer.stray = address < 0 ? address : std::max(address, ub_bytes_);
        transfer.count = 0;
        return;
    }
    if (transfer.count != 0) {
        isa::MicroRun& last = transfer.runs[transfer.count - 1];
        if (last.address + last.bytes == address && std::uint32_t{last.offset} + last.bytes == offset) {
            last.bytes += bytes;
            return;
        }
    }
    transfer.runs[transfer.count++] = {static_cast<std::uint32_t>(address), static_cast<std::uint16_t>(bytes),
                                       static_cast<std::uint16_t>(offset)};
}

void MicroMachine::plan_load(const Record& record, MicroTransfer& transfer) {
    const isa::MicroForm& form = record.form;
    if (form.code == MicroCode::Load) {
        const auto spread = static_cast<LoadSpread>(form.variant);
        transfer.data = spread == LoadSpread::Normal ? at(record.results[0]) : staging_;
        add_run(transfer, record.address, loaded_bytes(spread, lane_bytes(form.type)), 0);
        return;
    }
    if (form.code == MicroCode::LoadMask) {
        const auto spread = static_cast<MaskSpread>(form.variant);
        add_run(transfer, record.address,
                spread == MaskSpread::Normal  ? kMaskBytes
                : spread == MaskSpread::Twice ? kMaskBytes / 2
                                              : kMaskBytes * 2,
                0);
        return;
    }
    const bool primes = form.code == MicroCode::LoadPrime;
    if (!primes) {
        transfer.data = at(record.results[0]);
        add_run(transfer, record.address, kRegisterBytes, 0);
    }
    if (record.results[1] != 0) {
        auto state = read<Unaligned>(record.results[1]);
        if (!primes && record.address % kBlock != 0 &&
            (record.address < state.primed_begin || record.address >= state.primed_end)) {
            transfer.misuse = isa::MicroMisuse::Unprimed;
        }
        state.primed_begin = block_start(record.address);
        state.primed_end = state.primed_begin + kBlock + (primes ? 0 : kRegisterBytes);
        write(record.results[1], state);
    }
}

std::uint32_t MicroMachine::plan_store(const Record& record, MicroTransfer& transfer) {
    const auto spread = static_cast<StoreSpread>(record.form.variant);
    const std::uint32_t width = lane_bytes(record.form.type);
    if (spread == StoreSpread::First) {
        transfer.data = at(record.sources[0]);
        add_run(transfer, record.address, width, 0);
        return width;
    }
    if (spread == StoreSpread::Interleave) {
        for (const std::size_t side : {0, 1}) {
            copy_elements(staging_ + side * width, std::size_t{2} * width, at(record.sources[side]), width, width,
                          kRegisterBytes / width);
        }
        const ByteMask pairs = enabled(record.mask, width);
        pairs.for_each_run([&](std::uint32_t begin, std::uint32_t end) {
            add_run(transfer, record.address + std::int64_t{2} * begin, 2 * (end - begin), 2 * begin);
        });
        return pairs.extent();
    }
    const unsigned shrink = spread == StoreSpread::Normal ? 0 : spread == StoreSpread::Narrow2 ? 1 : 2;
    if (shrink == 0) {
        transfer.data = at(record.sources[0]);
    } else {
        copy_elements(staging_, width >> shrink, at(record.sources[0]), width, width >> shrink, kRegisterBytes / width);
    }
    const ByteMask lanes = enabled(record.mask, width);
    lanes.for_each_run([&](std::uint32_t begin, std::uint32_t end) {
        add_run(transfer, record.address + (begin >> shrink), (end - begin) >> shrink, begin >> shrink);
    });
    return lanes.extent();
}

// A load takes a whole block if any of its lanes is enabled; a store writes only those lanes.
std::uint32_t MicroMachine::plan_blocks(const Record& record, MicroTransfer& transfer) {
    const bool stores = record.form.code == MicroCode::StoreBlocks;
    const ByteMask lanes = enabled(record.mask, lane_bytes(record.form.type));
    transfer.data = stores ? at(record.sources[0]) : staging_;
    const bool full = lanes.full();
    for (std::uint32_t offset = 0; offset < kRegisterBytes; offset += kBlock) {
        const std::int64_t address = record.address + static_cast<std::int64_t>(offset / kBlock * record.scalar);
        if (full) {
            add_run(transfer, address, kBlock, offset);
            continue;
        }
        const ByteMask block = lanes & ByteMask::range(offset, offset + kBlock);
        if (stores) {
            block.for_each_run([&](std::uint32_t begin, std::uint32_t end) {
                add_run(transfer, address + (begin - offset), end - begin, begin);
            });
        } else if (!block.empty()) {
            add_run(transfer, address, kBlock, offset);
        }
    }
    return lanes.extent();
}

// An index lies at the start of its lane, and so does an element that is narrower than the lane.
std::uint32_t MicroMachine::plan_indexed(const Record& record, MicroTransfer& transfer) {
    const isa::MicroForm& form = record.form;
    const bool scatters = form.code == MicroCode::Scatter;
    const bool blocks = form.code == MicroCode::GatherBlocks;
    const std::uint32_t index_width = lane_bytes(form.source_type);
    const std::uint32_t width = blocks ? index_width : std::max(lane_bytes(form.type), index_width);
    const std::uint32_t bytes = blocks ? kBlock : form.variant;
    const std::uint8_t* indices = at(record.sources[scatters ? 1 : 0]);
    const ByteMask lanes = enabled(record.mask, width);
    transfer.data = scatters ? at(record.sources[0]) : staging_;
    for (std::uint32_t lane = 0; lane < (blocks ? kBlocks : kRegisterBytes / width); ++lane) {
        if (lanes.has(lane * width)) {
            const std::uint64_t index = std::min<std::uint64_t>(
                numerics::load_element(indices + std::size_t{lane} * width, form.source_type, 0), UINT32_MAX);
            add_run(transfer, record.address + static_cast<std::int64_t>(blocks ? index : index * bytes), bytes,
                    lane * (blocks ? kBlock : width));
        }
    }
    return blocks ? std::min(lanes.extent(), kBlocks * width) : lanes.extent();
}

// Whole blocks go to UB. The bytes after the last boundary wait in the register for the next store, or for the flush.
std::uint32_t MicroMachine::plan_unaligned_store(const Record& record, MicroTransfer& transfer) {
    const MicroCode code = record.form.code;
    auto state = read<Unaligned>(record.results[0]);
    std::int64_t address = code == MicroCode::StoreFlush ? state.held_address + state.held : record.address;
    auto bytes = static_cast<std::uint32_t>(std::min<std::uint64_t>(record.scalar, kRegisterBytes));
    if (code == MicroCode::StoreSqueezed) {
        bytes = std::exchange(squeezed_bytes, 0);
        address += address_register - bytes;
        address_register -= record.form.variant != 0 ? 0 : bytes;
    }
    if (state.held != 0 && state.held_address + state.held != address) {
        transfer.misuse = isa::MicroMisuse::Unflushed;
        state.held = 0;
    }
    std::memcpy(staging_, state.bytes, state.held);
    if (code == MicroCode::StoreMaskUnaligned) {
        bytes = pack_mask(staging_ + state.held, read<ByteMask>(record.sources[0]), lane_bytes(record.form.type));
    } else {
        std::memcpy(staging_ + state.held, at(record.sources[0]), bytes);
    }
    const std::int64_t begin = address - state.held;
    const std::int64_t end = address + bytes;
    const bool buffered = record.results[0] != 0 && code != MicroCode::StoreFlush;
    const std::int64_t boundary = buffered ? std::max(begin, block_start(end)) : end;
    add_run(transfer, begin, static_cast<std::uint32_t>(boundary - begin), 0);
    if (record.results[0] != 0) {
        state.held_address = boundary;
        state.held = static_cast<std::uint32_t>(end - boundary);
        std::memcpy(state.bytes, staging_ + (boundary - begin), state.held);
        write(record.results[0], state);
    }
    return code == MicroCode::StoreMaskUnaligned ? kRegisterBytes : bytes;
}

std::uint32_t MicroMachine::plan(const Record& record, MicroTransfer& transfer) {
    transfer.count = 0;
    transfer.data = staging_;
    transfer.outside = false;
    transfer.misuse = isa::MicroMisuse::None;
    switch (record.form.code) {
        case MicroCode::Load:
        case MicroCode::LoadMask:
        case MicroCode::LoadPrime:
        case MicroCode::LoadUnaligned:
            plan_load(record, transfer);
            return 0;
        case MicroCode::Store:
            return plan_store(record, transfer);
        case MicroCode::LoadBlocks:
            std::memset(staging_, 0, kRegisterBytes);
            [[fallthrough]];
        case MicroCode::StoreBlocks:
            return plan_blocks(record, transfer);
        case MicroCode::Gather:
        case MicroCode::GatherBlocks:
            std::memset(staging_, 0, kRegisterBytes);
            [[fallthrough]];
        case MicroCode::Scatter:
            return plan_indexed(record, transfer);
        case MicroCode::StoreMask:
            add_run(transfer, record.address,
                    pack_mask(staging_, read<ByteMask>(record.sources[0]),
                              static_cast<MaskSpread>(record.form.variant) == MaskSpread::Normal ? 1 : 2),
                    0);
            return kRegisterBytes;
        case MicroCode::ScalarLoad:
        case MicroCode::ScalarStore:
            std::memcpy(staging_, &record.scalar, sizeof record.scalar);
            add_run(transfer, record.address, record.form.variant, 0);
            return 0;
        default:
            return plan_unaligned_store(record, transfer);
    }
}

void MicroMachine::deliver(const Record& record) {
    const isa::MicroForm& form = record.form;
    std::uint8_t* result = at(record.results[0]);
    if (form.code == MicroCode::LoadMask) {
        const auto spread = static_cast<MaskSpread>(form.variant);
        ByteMask mask;
        for (std::uint32_t bit = 0; bit < kRegisterBytes; ++bit) {
            const std::uint32_t from = spread == MaskSpread::Normal  ? bit
                                       : spread == MaskSpread::Twice ? bit / 2
                                                                     : 2 * bit;
            mask.add(bit, ((staging_[from / 8] >> from % 8) & 1) != 0);
        }
        write(record.results[0], mask);
        return;
    }
    if (form.code != MicroCode::Load) {
        if (form.code == MicroCode::LoadBlocks || form.code == MicroCode::Gather ||
            form.code == MicroCode::GatherBlocks) {
            std::memcpy(result, staging_, kRegisterBytes);
        }
        return;
    }
    if (static_cast<LoadSpread>(form.variant) != LoadSpread::Normal) {
        spread(record, staging_);
    }
}

void MicroMachine::spread(const Record& record, const std::uint8_t* from) {
    const isa::MicroForm& form = record.form;
    const auto spread = static_cast<LoadSpread>(form.variant);
    std::uint8_t* result = at(record.results[0]);
    const std::uint32_t width = lane_bytes(form.type);
    const std::size_t step = width;
    const std::size_t count = kRegisterBytes / width;
    switch (spread) {
        case LoadSpread::Element:
            return copy_elements(result, step, from, 0, width, count);
        case LoadSpread::Block:
            return copy_elements(result, kBlock, from, 0, kBlock, kBlocks);
        case LoadSpread::ElementPerBlock:
            for (std::size_t block = 0; block < kBlocks; ++block) {
                copy_elements(result + block * kBlock, step, from + block * step, 0, width, kBlock / width);
            }
            return;
        case LoadSpread::Twice:
            copy_elements(result, 2 * step, from, step, width, count / 2);
            return copy_elements(result + step, 2 * step, from, step, width, count / 2);
        case LoadSpread::Widen2:
        case LoadSpread::Widen4: {
            const std::size_t factor = spread == LoadSpread::Widen2 ? 2 : 4;
            std::memset(result, 0, kRegisterBytes);
            return copy_elements(result, factor * step, from, step, width, count / factor);
        }
        case LoadSpread::Deinterleave:
            copy_elements(at(record.results[1]), step, from + step, 2 * step, width, count);
            [[fallthrough]];
        default:
            return copy_elements(result, step, from, 2 * step, width, count);
    }
}

}  // namespace ascsim::execute
