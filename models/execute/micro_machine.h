// The registers of a vector function, and what each micro-operation does to them.
// micro_compute.cpp has the arithmetic, micro_rearrange.cpp what crosses lanes, micro_access.cpp loads and stores.
#pragma once

#include <cstring>
#include <utility>
#include <vector>

#include "models/isa/families/vector_function.h"
#include "models/isa/micro_op_bytes.h"
#include "models/isa/micro_op_traits.h"

namespace ascsim::execute {

struct alignas(64) Register {
    std::uint8_t bytes[isa::kRegisterBytes];
};

constexpr std::uint32_t kUnalignedBytes = 64;  // of a register, for an unaligned-access register

// The memory side of one load or store.
struct MicroTransfer {
    isa::MicroRun runs[isa::kRegisterBytes / 2];
    std::uint32_t count = 0;
    std::uint8_t* data = nullptr;  // a store's bytes, or where a load's go
    bool outside = false;          // it reaches `stray`, which is not in UB, and so moves nothing
    std::int64_t stray = 0;
    isa::MicroMisuse misuse = isa::MicroMisuse::None;

    isa::MicroRuns view() const { return {runs, count}; }
};

class MicroMachine {
public:
    explicit MicroMachine(std::uint64_t ub_bytes) : ub_bytes_(static_cast<std::int64_t>(ub_bytes)) {}

    void begin(const isa::Mode& mode, const isa::VectorFunctionParams& params);
    // The same, but the registers stay.
    void control(const isa::Mode& mode, const isa::VectorFunctionParams& params) {
        mode_ = mode;
        params_ = params;
    }
    // Adds zeroed registers until there are `count`.
    void provide(isa::RegisterId count) {
        if (count >= registers_.size()) {
            registers_.resize(count + 1U);
        }
    }

    // Both return how many leading bytes of source 0 the mask lets the micro-operation use.
    std::uint32_t compute(const isa::MicroRecord& record);
    // Fills `transfer`. The caller then moves its runs, and completes a load with `deliver`.
    std::uint32_t plan(const isa::MicroRecord& record, MicroTransfer& transfer);
    void deliver(const isa::MicroRecord& record);
    // All of a Load that is not LoadSpread::Normal, given its bytes.
    void spread(const isa::MicroRecord& record, const std::uint8_t* from);

    isa::ByteMask mask_of(const isa::MicroRecord& record) const { return enabled(record.mask, 1); }
    // Whether an unaligned-access register still has bytes to store.
    bool holds_bytes(isa::RegisterId id) const;

    // For registers that come from outside: whether `plan` could have left what it is about to read.
    bool can_plan(const isa::MicroRecord& record) const;

    std::uint8_t* at(isa::RegisterId id) { return registers_[id].bytes; }
    std::int64_t address_register = 0;
    std::uint32_t squeezed_bytes = 0;  // that the last Squeeze left for StoreSqueezed

private:
    using ByteMask = isa::ByteMask;
    using Record = isa::MicroRecord;

    template <typename T>
    T read(isa::RegisterId id) const {
        T value;
        std::memcpy(&value, registers_[id].bytes, sizeof value);
        return value;
    }
    template <typename T>
    void write(isa::RegisterId id, const T& value) {
        std::memcpy(at(id), &value, sizeof value);
    }

    // A mask has a bit per byte, and the lowest bit of a lane counts.
    static constexpr std::uint64_t lane_bits(std::uint32_t width) {
        return width == 1 ? UINT64_MAX : width == 2 ? UINT64_MAX / 3 : width == 4 ? UINT64_MAX / 15 : UINT64_MAX / 255;
    }
    // All bytes of the enabled lanes. `shift` picks the bit of a narrower element within each lane.
    ByteMask enabled(isa::RegisterId mask, std::uint32_t width, std::uint32_t shift = 0) const {
        if (mask == 0) {
            return ByteMask::all();
        }
        auto set = read<ByteMask>(mask);
        for (std::uint64_t& word : set.words) {
            word = ((word >> shift) & lane_bits(width)) * ((1U << width) - 1);
        }
        return set;
    }
    // Writes the enabled bytes of result 0, and zeroes or keeps the others.
    std::uint32_t commit(const Record& record, const Register& value, const ByteMask& lanes);
    const std::uint8_t* second_source(const Record& record, DataType type, Register& spare);

    std::uint32_t lanewise(const Record& record);
    std::uint32_t compare(const Record& record);
    std::uint32_t carry(const Record& record);
    std::uint32_t multiply_long(const Record& record);
    std::uint32_t change_width(const Record& record);
    void convert(const isa::MicroForm& form, void* result, const void* source, std::size_t count) const;
    std::uint32_t generate(const Record& record);

    std::uint32_t reduce(const Record& record);
    std::uint32_t squeeze(const Record& record);
    std::uint32_t histogram(const Record& record);
    void rearrange(const Record& record);
    void compute_mask(const Record& record);

    void add_run(MicroTransfer& transfer, std::int64_t address, std::uint32_t bytes, std::uint32_t offset) const;
    void plan_load(const Record& record, MicroTransfer& transfer);
    std::uint32_t plan_store(const Record& record, MicroTransfer& transfer);
    std::uint32_t plan_indexed(const Record& record, MicroTransfer& transfer);
    std::uint32_t plan_blocks(const Record& record, MicroTransfer& transfer);
    std::uint32_t plan_unaligned_store(const Record& record, MicroTransfer& transfer);

    const std::int64_t ub_bytes_;
    isa::Mode mode_;
    isa::VectorFunctionParams params_;
    std::vector<Register> registers_;
    alignas(32) std::uint8_t staging_[2 * isa::kRegisterBytes] = {};
};

// A copy of constant length is inlined, and most runs are of one register or one block.
inline void copy_run(std::uint8_t* to, const std::uint8_t* from, std::uint32_t bytes) {
    constexpr std::uint32_t kBlockBytes = 32;
    if (bytes == isa::kRegisterBytes) {
        std::memcpy(to, from, isa::kRegisterBytes);
    } else if (bytes == kBlockBytes) {
        std::memcpy(to, from, kBlockBytes);
    } else {
        std::memcpy(to, from, bytes);
    }
}

// Copies `count` elements of `width` bytes, whose starts lie `to_step` and `from_step` bytes apart.
void copy_elements(void* to, std::size_t to_step, const void* from, std::size_t from_step, std::uint32_t width,
                   std::size_t count);

}  // namespace ascsim::execute
