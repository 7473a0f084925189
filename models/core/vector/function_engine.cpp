#include "models/core/vector/function_engine.h"

#include <utility>

#include "models/spec/text.h"

std::uint32_t ascsim_loop_marks = 0;

namespace ascsim::core {
namespace {

using isa::AccessClass;
using isa::MicroCode;

// A longer function lets observers and simulated time catch up after this many micro-operations.
constexpr std::size_t kLogEntries = 1U << 15U;

}  // namespace

FunctionEngine::FunctionEngine(Environment& environment, std::uint32_t on_core, OperandPort& port)
    : FunctionRun(on_core),
      environment_(environment),
      port_(port),
      machine_(environment.spec.size_of(Space::UB)),
      pipeline_(environment.spec),
      memory_(environment.spec.size_of(Space::UB),
              [this](std::uint32_t address, std::uint32_t bytes, std::uint8_t* data) {
                  outside_body([&] { move({{address, bytes}, Space::UB}, data); });
              }),
      log_(environment.spec.size_of(Space::UB)) {}

// Other kernels and bodies may run while this thread waits.
template <typename Call>
void FunctionEngine::outside_body(Call call) {
    const AscsimDevice device = ascsim_device;
    FunctionRun* running = std::exchange(current, nullptr);
    call();
    current = running;
    ascsim_device = device;
}

void FunctionEngine::move(const isa::Access& access, std::uint8_t* data) {
    port_.send(*ticket_, access, data, memory::Untimed{});
}

// The pipeline has already found the conflicts among the function's own accesses, so the memory sees one dense stream.
Cycle FunctionEngine::serve(const isa::Access& access) {
    streams_[0] = {0, 32, isa::kRegisterBytes, 0xff, access.writes()};
    return port_.send(*ticket_, access, nullptr,
                      memory::VectorOperands{&streams_, ceil_div(access.region.bytes(), isa::kRegisterBytes)});
}

void FunctionEngine::publish() {
    log_.publish(*ticket_, environment_.observers);
    while (environment_.faults.stopped()) {
        outside_body([] { sc_core::wait(sc_core::sc_event()); });
    }
}

void FunctionEngine::catch_up() {
    publish();
    outside_body([&] { port_.sleep_until(pipeline_.front()); });
}

void FunctionEngine::report(isa::Rule rule, std::string message, std::string fix, bool fatal) {
    // What went wrong earlier in the body is reported first.
    publish();
    isa::Fault fault{rule, ticket_->issuer, std::move(message), std::move(fix)};
    fault.issuer.source = current == this ? current_source() : fault.issuer.source;
    fault.fatal = fatal;
    environment_.faults.report(std::move(fault));
    publish();
}

void FunctionEngine::refuse_address(const isa::MicroRecord& record) {
    const std::uint64_t size = environment_.spec.size_of(Space::UB);
    const std::string what =
        std::string(name_of(record.form)) + (is_store(class_of(record.form.code)) ? " writes" : " reads");
    if (record.address < INT32_MIN || record.address > UINT32_MAX) {
        report(isa::Rule::Bounds, what + " through a pointer that does not lie in UB",
               "a vector function reaches UB only; pass it the GetPhyAddr() of a tensor there", false);
    } else {
        const auto distance = static_cast<std::uint64_t>(std::abs(transfer_.stray));
        if (transfer_.stray > 0) {
            isa::Issuer issuer = ticket_->issuer;
            issuer.source = record.source;
            environment_.observers.publish(&isa::Observer::overran, issuer, Space::UB,
                                           isa::Interval{distance, distance + 1});
        }
        report(isa::Rule::Bounds,
               what + " UB at " + (transfer_.stray < 0 ? "-" : "") + hex(distance) + ", outside 0x0.." + hex(size - 1),
               "check the offset, the stride and the indices", false);
    }
}

inline void FunctionEngine::access(isa::MicroRecord& record, AccessClass kind) {
    const isa::ByteMask mask = machine_.mask_of(record);
    const std::uint32_t extent = machine_.plan(record, transfer_);
    if (transfer_.outside) {
        refuse_address(record);
    }
    const isa::MicroRuns runs = transfer_.view();
    const isa::MovedRegisters moved = moved_registers(record);
    const Cycle not_before = kind == AccessClass::VectorLoad ? memory_.stored_from(moved, runs, pipeline_.front()) : 0;
    MicroTiming& timing = log_.add(record, runs, extent, mask, transfer_.misuse);
    pipeline_.schedule(record, runs, not_before, timing);
    if (is_store(kind)) {
        memory_.store(runs, transfer_.data, moved, timing.finished, pipeline_.front());
        stores_unaligned_ = stores_unaligned_ || record.results[0] != 0;
    } else {
        memory_.load(runs, transfer_.data, timing.started);
        machine_.deliver(record);
        if (kind == AccessClass::ScalarLoad) {
            std::memcpy(&record.scalar, transfer_.data, sizeof record.scalar);
        }
    }
}

void FunctionEngine::emit(isa::MicroRecord& record) {
    machine_.provide(record.registers);
    if (const AccessClass kind = class_of(record.form.code); kind != AccessClass::None) {
        access(record, kind);
    } else if (record.form.code != MicroCode::Idle) {
        const isa::ByteMask mask = machine_.mask_of(record);
        const std::uint32_t extent = machine_.compute(record);
        pipeline_.schedule(record, log_.add(record, {}, extent, mask, isa::MicroMisuse::None));
    } else {
        MicroTiming unused;
        pipeline_.schedule(record, unused);
        catch_up();
    }
    if (log_.size() == kLogEntries) {
        catch_up();
    }
}

void FunctionEngine::run_body(const isa::FunctionBody& body) {
    // Nothing may wait inside a handler: the C++ runtime keeps one exception stack for all SystemC threads.
    try {
        body(*this);
        return;
    } catch (const sc_core::sc_unwind_exception&) {
        throw;
    } catch (...) {
        registers = nullptr;
    }
    report(isa::Rule::Trap, "the vector function threw an exception",
           "device code cannot throw; handle the case in the kernel", true);
}

void FunctionEngine::run(Command& command) {
    isa::Ticket& ticket = command.ticket;
    ticket_ = &ticket;
    const auto params = ticket.instruction.params<isa::VectorFunctionParams>();
    const isa::FunctionBody body = std::exchange(command.body, nullptr);
    if (!body) {
        report(isa::Rule::Unsupported, "a vector function cannot run from its record alone",
               "run it once, in the program that holds its body", true);
    }
    const Cycle start = environment_.clock.now();
    isa::Access address_register{{isa::kAddressRegister.address, sizeof(std::int64_t)}, Space::SPR};
    auto* address_bytes = reinterpret_cast<std::uint8_t*>(&machine_.address_register);
    move(address_register, address_bytes);
    machine_.begin(ticket.instruction.mode, params);
    pipeline_.begin(start);
    memory_.begin();
    stores_unaligned_ = false;

    outside_body([&] {
        current = this;
        ascsim_device = {nullptr, kOperationBudget};
        run_body(body);
    });
    if (stores_unaligned_) {
        log_.mark_unflushed([&](isa::RegisterId id) { return machine_.holds_bytes(id); });
    }
    publish();

    std::vector<isa::Access> footprint;
    log_.take_footprint(footprint);
    Cycle end = pipeline_.end();
    for (const isa::Access& access : footprint) {
        end = std::max(end, serve(access));
    }
    port_.sleep_until(end);
    for (const isa::Access& access : footprint) {
        if (access.writes()) {
            move(access, memory_.at(access.region.base()));
        }
    }
    if (ticket.description.data_dependent != Space::None) {
        address_register.kind = isa::AccessKind::Write;
        move(address_register, address_bytes);
        ticket.description.accesses.insert(ticket.description.accesses.end(), footprint.begin(), footprint.end());
    }
    ticket.stalls.bank = std::min(pipeline_.bank_stalls(), end - start);
}

}  // namespace ascsim::core
