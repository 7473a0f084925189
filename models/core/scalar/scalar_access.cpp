// The scalar unit's own loads, stores, atomics and cache control.
#include <cstring>

#include "models/core/scalar/scalar.h"
#include "models/isa/families/scalar.h"

namespace ascsim::core {
namespace {

// What an atomic leaves in memory. `value` is its operand; for a compare-and-swap the expected value follows.
std::uint64_t atomic_result(const isa::Instruction& instruction, std::uint64_t old, const std::uint8_t* value,
                            std::uint32_t bytes) {
    std::uint64_t result = old;
    const isa::Opcode opcode = instruction.opcode;
    std::uint64_t bits = 0;
    std::memcpy(&bits, value, bytes);
    switch (opcode) {
        case isa::kAtomicAnd:
            return old & bits;
        case isa::kAtomicOr:
            return old | bits;
        case isa::kAtomicXor:
            return old ^ bits;
        case isa::kAtomicIncrement:
            return old >= bits ? 0 : old + 1;
        case isa::kAtomicDecrement:
            return old == 0 || old > bits ? bits : old - 1;
        default:
            break;
    }
    if (opcode == isa::kAtomicExchange || (opcode == isa::kAtomicCas && std::memcmp(&old, value + bytes, bytes) == 0)) {
        std::memcpy(&result, value, bytes);
    } else if (opcode != isa::kAtomicCas) {
        const isa::AtomicOp op = opcode == isa::kAtomicAdd   ? isa::AtomicOp::Add
                                 : opcode == isa::kAtomicMax ? isa::AtomicOp::Max
                                                             : isa::AtomicOp::Min;
        isa::combine({op, instruction.operands[0].type}, &result, value, bytes);
    }
    return result;
}

}  // namespace

void Scalar::transport(memory::InitiatorSocket& socket) {
    // A foreign memory may wait, and other kernels may run meanwhile.
    const AscsimDevice device = ascsim_device;
    sc_core::sc_time delay = environment_.clock.delay_to(local_cycle());
    socket->b_transport(transaction_.payload, delay);
    current_ = this;
    ascsim_device = device;
    time_ = std::max(time_, static_cast<double>(environment_.clock.cycle_of(delay)));
    if (!transaction_.payload.is_response_ok()) {
        report(isa::Rule::Bounds,
               std::string("a scalar access to ") + name_of(transaction_.burst.request.space) + " is answered with " +
                   transaction_.payload.get_response_string(),
               "check the address against what the memory holds", true);
    }
}

memory::WriteSignal* Scalar::watch(Space space) {
    transaction_.prepare(false, space, {}, nullptr, core_, memory::Watch{});
    sc_core::sc_time delay;
    memory->b_transport(transaction_.payload, delay);
    return transaction_.burst.response.writes;
}

void Scalar::flush_cache(const isa::Region& region) {
    transaction_.prepare(true, Space::GM, region, nullptr, core_, memory::Flush{});
    transport(cache);
}

void Scalar::exchange(const isa::Ticket& ticket, void* value, std::uint32_t bytes) {
    const isa::Opcode opcode = ticket.instruction.opcode;
    const isa::Operand& place = ticket.instruction.operands[0];
    auto* data = static_cast<std::uint8_t*>(value);
    const isa::Region region(place.address, bytes);
    const bool stores = isa::is_scalar_store(opcode);
    if (opcode == isa::kCacheFlushAll || opcode == isa::kCacheFlushLine) {
        time_ += config_.sync_cycles;
        flush_cache(opcode == isa::kCacheFlushAll ? isa::Region(0, spec_.hbm.size_bytes)
                                                  : isa::Region(place.address, place.space == Space::GM ? 1 : 0));
    } else if (opcode == isa::kCacheDropAll) {
        time_ += config_.sync_cycles;
        transaction_.prepare(false, Space::GM, {0, spec_.hbm.size_bytes}, nullptr, core_, memory::Flush{});
        transport(cache);
    } else if (opcode == isa::kCachePreload) {
        // The line arrives in the background.
        const double resumes = time_ + config_.sync_cycles;
        std::uint8_t ignored = 0;
        transaction_.prepare(false, Space::GM, {std::min(place.address, spec_.hbm.size_bytes - 1), 1}, &ignored, core_);
        transport(cache);
        time_ = resumes;
    } else if (isa::is_scalar_atomic(opcode)) {
        std::uint64_t old = 0;
        transaction_.prepare(false, Space::GM, region, reinterpret_cast<std::uint8_t*>(&old), core_, memory::Untimed{});
        transport(memory);
        std::uint64_t result = atomic_result(ticket.instruction, old, data, bytes);
        // One that changes nothing only takes its time, so that it wakes no polling core.
        transaction_.prepare(true, Space::GM, region,
                             result != old ? reinterpret_cast<std::uint8_t*>(&result) : nullptr, core_);
        transport(memory);
        std::memcpy(value, &old, bytes);
        time_ += static_cast<double>(config_.cache_miss_cycles);
    } else if (place.space == Space::GM && isa::is_cached(opcode)) {
        transaction_.prepare(stores, Space::GM, region, data, core_);
        transport(cache);
    } else {
        transaction_.prepare(stores, place.space, region, data, core_,
                             opcode == isa::kInspect ? memory::Message(memory::Untimed{}) : memory::Transfer{});
        transport(memory);
        const Cycle cost = place.space == Space::GM ? config_.cache_miss_cycles
                           : stores                 ? config_.store_cycles - 1
                                                    : config_.load_cycles - 1;
        time_ += opcode == isa::kInspect ? 0 : static_cast<double>(cost);
    }
}

// Outside a mixed kernel each core of a group has its own part of the SSBuffer, and counts from the start of that.
isa::Operand Scalar::own_part(isa::Operand place, std::uint32_t bytes) {
    if (place.space != Space::SSBuffer || block_.shape.mixed() || spec_.size_of(place.space) == 0) {
        return place;
    }
    const std::uint64_t part = spec_.size_of(place.space) / spec_.cores_per_group() / 32 * 32;
    if (place.address + bytes > part) {
        report(isa::Rule::Bounds,
               "a scalar access reaches byte " + std::to_string(place.address + bytes - 1) +
                   " of SSBuffer, but outside a mixed kernel a core has " + std::to_string(part) + " bytes of it",
               "stay within those, or declare the kernel __mix__(1, 2), whose cores share all of it", true);
    }
    place.address += core_ % spec_.cores_per_group() * part;
    return place;
}

void Scalar::access(isa::Opcode opcode, const isa::Operand& place, void* value, std::uint32_t bytes) {
    await_queues();
    Command& command = take_command();
    isa::Ticket& ticket = command.ticket;
    ticket.instruction = isa::make_instruction(opcode, isa::ScalarParams{bytes}, own_part(place, bytes));
    const bool loads = !isa::is_scalar_store(opcode) && !isa::is_cache_control(opcode);
    if (!admit(command)) {
        if (loads) {
            std::memset(value, 0, bytes);
        }
        return;
    }
    insert_automatic_sync(ticket);
    await_queues();
    catch_up();
    number(ticket);
    const Cycle start = local_cycle();
    ticket.times = {start, start, start};
    environment_.observers.publish<&isa::Observer::issued>(ticket);
    environment_.observers.publish<&isa::Observer::requested>(ticket.issuer, Pipe::S, start);
    stop_if_faulted();
    environment_.observers.publish<&isa::Observer::started>(ticket);
    exchange(ticket, value, bytes);
    ticket.times.released = ticket.times.finished = local_cycle();
    environment_.observers.publish<&isa::Observer::finished>(ticket);
    idle_.push_back(&command);
    stop_if_faulted();
    if (loads) {
        std::uint64_t word = 0;
        std::memcpy(&word, value, std::min<std::size_t>(bytes, sizeof word));
        poller_.loaded(word);
    }
}

}  // namespace ascsim::core
