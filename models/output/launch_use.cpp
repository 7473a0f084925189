#include "models/output/launch_use.h"

#include <boost/json/array.hpp>
#include <boost/json/value.hpp>

#include "models/analysis/source_text.h"
#include "models/isa/families/mmad.h"
#include "models/isa/micro_trace.h"
#include "models/numerics/lanewise.h"

namespace ascsim::output {
namespace {

namespace json = boost::json;

constexpr std::size_t kMaxBuffers = 256;
constexpr Space kMapped[] = {Space::UB, Space::L1, Space::L0A, Space::L0B, Space::L0C, Space::BT, Space::FB};

// A repeat holds as many elements as its widest operand has room for.
DataType widest_type(const isa::Instruction& instruction) {
    DataType widest = DataType::None;
    for (const isa::Operand& operand : instruction.operands) {
        if (operand.space == Space::UB && (widest == DataType::None || bits_of(operand.type) > bits_of(widest))) {
            widest = operand.type;
        }
    }
    return widest;
}

}  // namespace

void LaunchUse::launch_began(const isa::Launch& /*launch*/) {
    memories_ = {};
    cube_.clear();
    vector_.clear();
}

void LaunchUse::buffer_event(const isa::Issuer& issuer, const isa::BufferEvent& event) {
    using Kind = isa::BufferEvent::Kind;
    if ((event.kind != Kind::Reserve && event.kind != Kind::Place) || event.bytes == 0 || event.space == Space::None) {
        return;
    }
    Memory& memory = memories_[index_of(memory_of(event.space))];
    const auto [place, is_new] = memory.buffers.insert({event.address, event.bytes, issuer.source});
    if (is_new && memory.buffers.size() > kMaxBuffers) {
        memory.buffers.erase(place);
        memory.has_more_buffers = true;
    }
}

void LaunchUse::touch(Space space, const isa::Region& region) {
    const std::uint64_t size = space == Space::GM || space == Space::None ? 0 : spec_.size_of(space);
    if (size == 0 || region.empty()) {
        return;
    }
    Memory& memory = memories_[index_of(memory_of(space))];
    const auto mark = [&](isa::Interval bytes) {
        const std::uint64_t last = (std::min(bytes.end, size) - 1) * kCells / size;
        for (std::uint64_t cell = bytes.begin * kCells / size; cell <= last; ++cell) {
            memory.touched[cell] = true;
        }
    };
    region.for_each_run(mark);
    memory.touched_end = std::max(memory.touched_end, region.hull().end);
}

void LaunchUse::add_vector_work(DataType type, std::uint64_t operations) {
    // A multiply-add is two operations.
    const double per_lane =
        std::max(1 / spec_.repeat_cycles(VectorClass::Simple), 2 / spec_.repeat_cycles(VectorClass::Fused)) *
        static_cast<double>(spec_.has(Feature::Reg) ? spec_.vector_function.execute_ports : 1);
    Arithmetic& sum = vector_[{type, false}];
    sum.operations += operations;
    sum.cycles_at_peak += static_cast<double>(operations * isa::lane_bytes(type)) / (isa::kRegisterBytes * per_lane);
}

void LaunchUse::finished(const isa::Ticket& ticket) {
    for (const isa::Access& access : ticket.description.accesses) {
        touch(access.space, access.region);
    }
    const isa::Work& work = ticket.description.work;
    if (work.operations != 0 && ticket.pipe() == Pipe::M) {
        // cube.k counts 16-bit elements. A sparse B holds only half of its own.
        const DataType type = ticket.instruction.operands[1].type;
        const double per_pass = (ticket.instruction.opcode == isa::kMmadSparse ? 4.0 : 2.0) *
                                static_cast<double>(spec_.cube.m * spec_.cube.n * spec_.cube.k) * 16 / bits_of(type);
        Arithmetic& sum = cube_[{type, work.cube_class == CubeClass::Hf32}];
        sum.operations += work.operations;
        sum.cycles_at_peak +=
            static_cast<double>(work.operations) / per_pass * spec_.cube.cycles_per_fractal[index_of(work.cube_class)];
    } else if (work.operations != 0 && ticket.pipe() == Pipe::V) {
        add_vector_work(widest_type(ticket.instruction), work.operations);
    }
}

void LaunchUse::micro_operations(const isa::Ticket& /*function*/, const isa::MicroTrace& trace) {
    trace.for_each([&](const isa::MicroEvent& event) { add_micro_operation(*event.operation); });
}

void LaunchUse::add_micro_operation(const isa::MicroOp& operation) {
    for (const isa::MicroRun& run : operation.runs) {
        touch(Space::UB, {run.address, run.bytes});
    }
    const isa::MicroForm& form = operation.record->form;
    if (form.code < isa::MicroCode::Lanewise || form.code >= isa::MicroCode::MakeMask ||
        (form.flags & isa::MicroForm::kFree) != 0) {
        return;
    }
    const bool widens = form.source_type == DataType::None || bits_of(form.type) >= bits_of(form.source_type);
    const DataType type = widens ? form.type : form.source_type;
    std::uint64_t lanes = 0;
    for (std::uint32_t byte = 0; byte < isa::kRegisterBytes; byte += isa::lane_bytes(type)) {
        lanes += operation.mask.has(byte) ? 1 : 0;
    }
    const bool is_fused = form.code == isa::MicroCode::Lanewise &&
                          static_cast<numerics::LaneOp>(form.variant) == numerics::LaneOp::MulAdd;
    if (lanes != 0) {
        add_vector_work(type, is_fused ? 2 * lanes : lanes);
    }
}

json::object LaunchUse::describe(Space space) const {
    const Memory& memory = memories_[index_of(space)];
    json::array buffers;
    for (const auto& [address, bytes, source] : memory.buffers) {
        json::object entry;
        entry["address"] = address;
        entry["bytes"] = bytes;
        entry["file"] = source == 0 ? "" : analysis::valid_utf8(isa::source_line(source).file);
        entry["line"] = isa::source_line(source).line;
        buffers.push_back(std::move(entry));
    }
    std::string touched = memory.touched.to_string();
    std::reverse(touched.begin(), touched.end());
    json::object entry;
    entry["name"] = name_of(space);
    entry["bytes"] = spec_.size_of(space);
    entry["reserved_bytes"] = spec_.memory(space).reserved_bytes;
    entry["buffers"] = std::move(buffers);
    entry["has_more_buffers"] = memory.has_more_buffers;
    entry["touched"] = touched;
    entry["touched_end"] = memory.touched_end;
    return entry;
}

// With several types, the peak is the rate at which the chip could do this mix of them.
json::object LaunchUse::describe(const ByType& types, std::uint64_t units) {
    std::multimap<double, const char*, std::greater<>> by_time;
    Arithmetic total;
    for (const auto& [key, part] : types) {
        by_time.emplace(part.cycles_at_peak, key.second ? "HF32" : name_of(key.first));
        total.operations += part.operations;
        total.cycles_at_peak += part.cycles_at_peak;
    }
    json::array names;
    for (const auto& entry : by_time) {
        names.emplace_back(entry.second);
    }
    json::object entry;
    entry["types"] = std::move(names);
    entry["operations"] = total.operations;
    entry["peak"] = static_cast<double>(total.operations * units) / total.cycles_at_peak;
    return entry;
}

void LaunchUse::launch_ended(const isa::Launch& /*launch*/) {
    json::array memories;
    for (const Space space : kMapped) {
        if (spec_.has(space)) {
            memories.push_back(describe(space));
        }
    }
    json::object arithmetic;
    if (!cube_.empty()) {
        arithmetic[name_of(Pipe::M)] = describe(cube_, spec_.chip.cores);
    }
    if (!vector_.empty()) {
        const std::uint64_t units =
            spec_.chip.cores * std::max<std::uint64_t>(1, spec_.chip.vector_cores_per_core) + spec_.standalone_cores();
        arithmetic[name_of(Pipe::V)] = describe(vector_, units);
    }
    json::object use;
    use["memories"] = std::move(memories);
    use["arithmetic"] = std::move(arithmetic);
    measured_(std::move(use));
}

}  // namespace ascsim::output
