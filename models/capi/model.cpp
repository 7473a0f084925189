#include "models/capi/model.h"

#include <sys/mman.h>

#include "models/capi/memories.h"
#include "models/capi/micro_format.h"
#include "models/isa/families/vector_params.h"
#include "models/isa/overlap.h"
#include "models/spec/text.h"

namespace ascsim::capi {
namespace {

[[noreturn]] void refuse(const isa::Instruction& instruction, const isa::Finding& finding) {
    throw UsageError(std::string(isa::find_definition(instruction.opcode)->name) + " " + finding.message + "; " +
                     finding.fix);
}

void throw_if_refused(const isa::Instruction& instruction, const isa::Description& description) {
    for (const isa::Finding& finding : description.findings) {
        if (finding.refuses) {
            refuse(instruction, finding);
        }
    }
}

// A recording may come from a run without the checker, but the arithmetic reads whole elements in place.
void require_whole_elements(const isa::Definition& definition, const isa::Instruction& instruction,
                            isa::Description& description) {
    const bool has_strides =
        definition.overlap == isa::Overlap::InPlace || definition.overlap == isa::Overlap::Accumulate;
    for (const isa::Access& access : description.accesses) {
        const isa::Operand& operand = instruction.operands[access.operand];
        std::uint64_t offsets = operand.address;
        if (has_strides && access.operand < isa::kVectorOperands) {
            const auto params = instruction.params<isa::VectorParams>();
            offsets |= params.block_stride[access.operand] | params.repeat_stride[access.operand];
        }
        if (const std::uint64_t size = bytes_of(operand.type); offsets % size != 0) {
            description.refuse(
                isa::Rule::Alignment,
                "splits a " + std::string(name_of(operand.type)) + " of operand " + std::to_string(access.operand),
                "make its address and strides multiples of " + std::to_string(size));
        }
    }
}

}  // namespace

std::optional<isa::Finding> broken_rule(const isa::Instruction& instruction, const isa::Description& description,
                                        const ChipSpec& spec) {
    if (!description.findings.empty()) {
        return description.findings.front();
    }
    for (const isa::Access& access : description.accesses) {
        const isa::Operand& operand = instruction.operands[access.operand];
        const std::uint64_t alignment =
            operand.present() ? isa::alignment_of(description, access.operand, spec.memory(operand.space)) : 1;
        if (operand.address % alignment != 0) {
            return isa::Finding{isa::Rule::Alignment,
                                "has operand " + std::to_string(access.operand) + " at " + name_of(operand.space) +
                                    " " + hex(operand.address),
                                "start it at a multiple of " + std::to_string(alignment) + " bytes", false};
        }
    }
    return isa::find_bad_overlap(*isa::find_definition(instruction.opcode), instruction, description);
}

Model::~Model() {
    for (std::size_t i = 0; i < kSpaces; ++i) {
        if (bases_[i] != 0) {
            munmap(reinterpret_cast<void*>(bases_[i]), spec_.size_of(static_cast<Space>(i)));
        }
    }
}

std::uint8_t* Model::at(Space space, std::uint64_t address, std::uint64_t bytes) {
    const std::uint64_t size = memory_size(spec_, space);
    if (address >= size || bytes > size - address) {
        throw UsageError(std::to_string(bytes) + " bytes at " + memory_name(space) + " " + hex(address) +
                         " do not fit that memory, which has " + std::to_string(size) + " bytes on " + spec_.name);
    }
    if (space == kRegisters) {
        registers_.resize(size);
        return &registers_[address];
    }
    std::uintptr_t& base = bases_[index_of(space)];
    if (base == 0) {
        void* mapping = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (mapping == MAP_FAILED) {
            throw UsageError(std::string("cannot reserve address space for ") + name_of(space) +
                             "; raise `ulimit -v`, or set hbm.size_bytes lower");
        }
        base = reinterpret_cast<std::uintptr_t>(mapping);
    }
    return reinterpret_cast<std::uint8_t*>(base + address);
}

std::vector<Segment> Model::read(const std::vector<Extent>& extents) {
    std::vector<Segment> segments;
    segments.reserve(extents.size());
    for (const Extent& extent : extents) {
        const std::uint8_t* bytes = at(extent.space, extent.address, extent.bytes);
        segments.push_back({extent.space, extent.address, {bytes, bytes + extent.bytes}});
    }
    return segments;
}

void Model::write(const std::vector<Segment>& segments) {
    for (const Segment& segment : segments) {
        std::copy(segment.bytes.begin(), segment.bytes.end(), at(segment.space, segment.address, segment.bytes.size()));
    }
}

void Model::check(const isa::Instruction& instruction) {
    if (instruction.opcode != kMicroOperation) {
        if (const auto finding = broken_rule(instruction, describe(instruction), spec_)) {
            refuse(instruction, *finding);
        }
    }
}

isa::Description Model::describe(const isa::Instruction& instruction) {
    if (instruction.opcode == kMicroOperation) {
        return execute_micro(instruction, [](const isa::Description& /*footprint*/) { return false; });
    }
    const isa::Definition& definition = *isa::find_definition(instruction.opcode);
    if (!is_self_contained(instruction.opcode)) {
        throw UsageError(std::string(definition.name) + " is not a command of a unit; use an OP_ value");
    }
    isa::Description description;
    isa::describe(definition, instruction, spec_, description);
    if (definition.engine != isa::Engine::Transfer) {
        require_whole_elements(definition, instruction, description);
    }
    throw_if_refused(instruction, description);
    return description;
}

isa::Description Model::execute(const isa::Instruction& instruction) {
    if (instruction.opcode == kMicroOperation) {
        return execute_micro(instruction, [](const isa::Description& /*footprint*/) { return true; });
    }
    isa::Description description = describe(instruction);
    for (const isa::Access& access : description.accesses) {
        at(access.space, 0, 0);
    }
    if (description.data_dependent != Space::None) {
        at(description.data_dependent, 0, 0);
    }
    execute::Context context(spec_, bases_, instruction, description);
    execute::run(context);
    throw_if_refused(instruction, description);
    return description;
}

}  // namespace ascsim::capi
