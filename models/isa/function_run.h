// What the body of a vector function sees of whatever runs it.
#pragma once

#include <functional>
#include <string>

#include "models/isa/device_state.h"
#include "models/isa/families/vector_function.h"
#include "models/isa/micro_op.h"
#include "models/isa/rule.h"
#include "models/isa/source.h"

namespace ascsim::isa {

class FunctionRun {
public:
    // The body's loops call ascsim_yield after this much scalar work without a micro-operation.
    static constexpr std::int64_t kOperationBudget = 1 << 16;

    // The run whose body is executing, or null.
    static inline FunctionRun* current = nullptr;

    explicit FunctionRun(std::uint32_t on_core) : core(on_core) {}
    virtual ~FunctionRun() = default;

    // A scalar load leaves its value in `record.scalar`.
    virtual void emit(MicroRecord& record) = 0;
    // Reports at the body's current line, and does not return if that ends the simulation.
    virtual void report(Rule rule, std::string message, std::string fix, bool fatal) = 0;
    virtual Cycle cycle() = 0;

    static SourceId current_source() {
        AscsimSite* site = ascsim_device.site;
        if (site != nullptr && site->id == 0) {
            site->id = intern_source(site->file, site->line);
        }
        return site == nullptr ? 0 : site->id;
    }

    // Emits the record with the body's line and its scalar work since the last one.
    void submit(MicroRecord& record) {
        const AscsimSite* site = ascsim_device.site;
        record.source = site != nullptr && site->id != 0 ? site->id : current_source();
        record.scalar_operations = static_cast<std::uint32_t>(kOperationBudget - ascsim_device.budget);
        record.loop_marks = static_cast<std::uint16_t>(ascsim_loop_marks);
        ascsim_device.budget = kOperationBudget;
        ascsim_loop_marks = 0;
        if (&record == draft && draft != last_draft_ && !depends_on_data(record.form.code)) {
            ++draft;
        } else {
            emit(record);
        }
    }

    const std::uint32_t core;
    // Where to write the next record. One from elsewhere does as well, but has to be copied.
    MicroRecord* draft = &spare_;
    void* registers = nullptr;  // belongs to the Reg API, which numbers them
    std::uint64_t spins = 0;    // turns of a loop that keeps no state

protected:
    MicroRecord spare_;
    // The drafts before this one lie in an array, and are only kept there unless they depend on data.
    const MicroRecord* last_draft_ = &spare_;
};

using FunctionBody = std::function<void(FunctionRun&)>;

}  // namespace ascsim::isa
