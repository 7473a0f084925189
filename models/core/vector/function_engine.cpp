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
constexpr std::size_t kDraftsAtOnce = 64;

}  // namespace

FunctionEngine::FunctionEngine(Environment& environment, std::uint32_t on_core, OperandPort& port, DataPolicy* policy)
    : FunctionRun(on_core),
      environment_(environment),
      port_(port),
      policy_(policy),
      shapes_(FunctionShapes::of(environment.spec)),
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
    whole_ = false;
    publish(log_.close());
    log_.clear();
}

void FunctionEngine::publish(const isa::MicroTrace& trace) {
    environment_.observers.publish<&isa::Observer::micro_operations>(*ticket_, trace);
    while (environment_.faults.stopped()) {
        outside_body([] { sc_core::wait(sc_core::sc_event()); });
    }
}

void FunctionEngine::catch_up() {
    publish();
    outside_body([&] { port_.sleep_until(pipeline_.front()); });
}

void FunctionEngine::complain(isa::Fault fault) {
    // What went wrong earlier in the body is reported first.
    publish();
    environment_.faults.report(std::move(fault));
    publish();
}

void FunctionEngine::report(isa::Rule rule, std::string message, std::string fix, bool fatal) {
    isa::Fault fault{rule, ticket_->issuer, std::move(message), std::move(fix)};
    fault.issuer.source = current == this ? current_source() : fault.issuer.source;
    fault.fatal = fatal;
    stop_deferring();
    complain(std::move(fault));
}

Cycle FunctionEngine::cycle() {
    stop_deferring();
    return pipeline_.front();
}

void FunctionEngine::refuse_address(const isa::MicroRecord& record) {
    const std::uint64_t size = environment_.spec.size_of(Space::UB);
    const std::string what =
        std::string(name_of(record.form)) + (is_store(class_of(record.form.code)) ? " writes" : " reads");
    isa::Issuer issuer = ticket_->issuer;
    issuer.source = record.source;
    if (record.address < INT32_MIN || record.address > UINT32_MAX) {
        complain({isa::Rule::Bounds, issuer, what + " through a pointer that does not lie in UB",
                  "a vector function reaches UB only; pass it the GetPhyAddr() of a tensor there"});
        return;
    }
    const auto distance = static_cast<std::uint64_t>(std::abs(transfer_.stray));
    if (transfer_.stray > 0) {
        environment_.observers.publish<&isa::Observer::overran>(issuer, Space::UB,
                                                                isa::Interval{distance, distance + 1});
    }
    complain({isa::Rule::Bounds, issuer,
              what + " UB at " + (transfer_.stray < 0 ? "-" : "") + hex(distance) + ", outside 0x0.." + hex(size - 1),
              "check the offset, the stride and the indices"});
}

void FunctionEngine::hand_over(const execute::MicroTransfer* transfer, Cycle start) {
    outside_body([&] { other_done_ = other_->execute(machine_, transfer, start); });
}

inline void FunctionEngine::access(isa::MicroRecord& record, AccessClass kind, bool shared) {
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
        if (shared) {
            hand_over(&transfer_, timing.started);
        }
        memory_.store(runs, transfer_.data, moved, timing.finished, pipeline_.front());
        stores_unaligned_ = stores_unaligned_ || record.results[0] != 0;
    } else {
        memory_.load(runs, transfer_.data, timing.started);
        machine_.deliver(record);
        if (shared) {
            hand_over(&transfer_, timing.started);
        }
        if (kind == AccessClass::ScalarLoad) {
            std::memcpy(&record.scalar, transfer_.data, sizeof record.scalar);
        }
    }
}

void FunctionEngine::perform(isa::MicroRecord& record) {
    machine_.provide(record.registers);
    const bool shared = other_ != nullptr && other_->takes(*ticket_, record, machine_);
    if (const AccessClass kind = class_of(record.form.code); kind != AccessClass::None) {
        access(record, kind, shared);
    } else if (record.form.code != MicroCode::Idle) {
        const isa::ByteMask mask = machine_.mask_of(record);
        const std::uint32_t extent = machine_.compute(record);
        MicroTiming& timing = log_.add(record, {}, extent, mask, isa::MicroMisuse::None);
        pipeline_.schedule(record, timing);
        if (shared) {
            hand_over(nullptr, timing.started);
        }
    } else {
        MicroTiming unused;
        pipeline_.schedule(record, unused);
        catch_up();
    }
    if (log_.size() == kLogEntries || (other_ != nullptr && environment_.faults.stopped())) {
        catch_up();
    }
}

// While it defers, the records before the draft are the deferred ones.
void FunctionEngine::draft_at(std::size_t index) {
    if (index == deferred_.size()) {
        deferred_.resize(std::min(index + kDraftsAtOnce, kLogEntries), spare_);
    }
    draft = &deferred_[index];
    last_draft_ = &deferred_.back();
}

bool FunctionEngine::close_deferred() {
    if (!std::exchange(deferring_, false)) {
        return false;
    }
    deferred_.resize(static_cast<std::size_t>(draft - deferred_.data()));
    last_draft_ = draft = &spare_;
    return true;
}

void FunctionEngine::stop_deferring() {
    if (close_deferred()) {
        for (isa::MicroRecord& record : deferred_) {
            perform(record);
        }
    }
}

void FunctionEngine::emit(isa::MicroRecord& record) {
    const std::size_t next = deferring_ ? static_cast<std::size_t>(draft - deferred_.data()) + 1 : kLogEntries;
    if (next < kLogEntries && !depends_on_data(record.form.code)) {
        *draft = record;
        return draft_at(next);
    }
    isa::MicroRecord& kept = &record == draft ? spare_ = record : record;
    stop_deferring();
    perform(kept);
}

// Null if the function has broken a rule that only running it reveals.
std::shared_ptr<const FunctionShape> FunctionEngine::learn_shape() {
    fronts_.clear();
    for (isa::MicroRecord& record : deferred_) {
        perform(record);
        fronts_.push_back(pipeline_.front());
    }
    if (!whole_) {
        return nullptr;
    }
    mark_unflushed();
    execute::MicroProgram program(log_.trace());
    const isa::MicroTrace trace = log_.close();
    FunctionShape shape{0,
                        std::move(program),
                        trace.steps,
                        trace.runs,
                        {},
                        start_,
                        pipeline_.end() - start_,
                        pipeline_.bank_stalls(),
                        memory_.met_own_stores() ? fronts_ : std::vector<Cycle>()};
    log_.clear();
    log_.take_footprint(shape.footprint);
    return shapes_->add(std::move(shape));
}

// A function that never meets its own stores needs no image of UB, and its bytes can wait as any instruction's do.
bool FunctionEngine::begin_in_place(const std::shared_ptr<const FunctionShape>& shape) {
    if (!shape->fronts.empty()) {
        return false;
    }
    call_.program = {shape, &shape->program};
    in_place_.instruction = ticket_->instruction;
    in_place_.definition = ticket_->definition;
    in_place_.issuer = ticket_->issuer;
    isa::Description& description = in_place_.description;
    description.work.repeats = shape->steps.size();
    description.accesses = shape->footprint;
    // A load may go beyond the footprint, with lanes that nothing needs. A snapshot of the sources has to reach there.
    if (const isa::Interval reach = shape->program.reach(); !reach.empty()) {
        description.accesses.push_back({{reach.begin, 1, {{2, reach.end - 1 - reach.begin}}}, Space::UB});
    }
    return port_.begin_in_place(in_place_, call_);
}

void FunctionEngine::repeat(const FunctionShape& shape, Cycle shift) {
    for (std::size_t i = 0; i < deferred_.size(); ++i) {
        const isa::MicroRecord& record = deferred_[i];
        machine_.provide(record.registers);
        const AccessClass kind = class_of(record.form.code);
        if (kind == AccessClass::None) {
            machine_.compute(record);
            continue;
        }
        machine_.plan(record, transfer_);
        const MicroTiming& timing = shape.steps[i].timing;
        if (shape.fronts.empty()) {
            memory_.move_in_order(transfer_.view(), transfer_.data, is_store(kind));
        } else if (is_store(kind)) {
            memory_.store(transfer_.view(), transfer_.data, moved_registers(record), timing.finished + shift,
                          shape.fronts[i] + shift);
        } else {
            memory_.load(transfer_.view(), transfer_.data, timing.started + shift);
        }
        if (!is_store(kind)) {
            machine_.deliver(record);
        }
    }
}

void FunctionEngine::mark_unflushed() {
    if (stores_unaligned_) {
        log_.mark_unflushed([&](isa::RegisterId id) { return machine_.holds_bytes(id); });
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

void FunctionEngine::move_address_register(isa::AccessKind kind) {
    move({{isa::kAddressRegister.address, sizeof(std::int64_t)}, Space::SPR, kind},
         reinterpret_cast<std::uint8_t*>(&machine_.address_register));
}

void FunctionEngine::conclude(const std::vector<isa::Access>& footprint, Cycle end, Cycle bank_stalls, bool has_image) {
    for (const isa::Access& access : footprint) {
        end = std::max(end, serve(access));
    }
    port_.sleep_until(end);
    port_.complete_all();
    for (const isa::Access& access : footprint) {
        if (access.writes() && has_image) {
            move(access, memory_.at(access.region.base()));
        }
    }
    isa::Description& description = ticket_->description;
    if (description.data_dependent != Space::None) {
        move_address_register(isa::AccessKind::Write);
        description.accesses.insert(description.accesses.end(), footprint.begin(), footprint.end());
    }
    ticket_->stalls.bank = std::min(bank_stalls, end - start_);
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
    start_ = environment_.clock.now();
    move_address_register(isa::AccessKind::Read);
    machine_.begin(ticket.instruction.mode, params);
    pipeline_.begin(start_);
    memory_.begin();
    stores_unaligned_ = false;
    // With another executor, no function is like an earlier one.
    other_ = command.payload.set_extension<MicroUnit>(nullptr);
    deferring_ = whole_ = other_ == nullptr;
    deferred_ = std::move(shapes_->spare_records);
    if (deferring_) {
        draft_at(0);
    }

    outside_body([&] {
        current = this;
        ascsim_device = {nullptr, kOperationBudget};
        run_body(body);
    });
    const bool deferred = close_deferred();
    const std::shared_ptr<const FunctionShape> known = deferred ? shapes_->find(deferred_, call_.values) : nullptr;
    if (const auto shape = deferred && !known ? learn_shape() : known) {
        const isa::MicroTrace trace{deferred_, shape->steps,     shape->runs, start_ - shape->start,
                                    shape->id, &shape->footprint};
        const bool skips = known && policy_ != nullptr && policy_->skips_known_functions();
        const bool in_place = known && !skips && begin_in_place(shape);
        if (known && !skips && !in_place) {
            repeat(*shape, trace.shift);
        }
        publish(trace);
        shapes_->spare_records = std::move(deferred_);
        conclude(shape->footprint, start_ + shape->cycles, shape->bank_stalls, !skips && !in_place);
        return;
    }
    mark_unflushed();
    publish();
    shapes_->spare_records = std::move(deferred_);
    std::vector<isa::Access> footprint;
    log_.take_footprint(footprint);
    conclude(footprint, std::max(pipeline_.end(), other_done_), pipeline_.bank_stalls(), true);
}

}  // namespace ascsim::core
