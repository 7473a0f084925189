#include "kernels/runtime/debugger.h"

#include <fmt/format.h>

#include "kernels/runtime/windows.h"
#include "models/chip/chip.h"
#include "models/isa/function_run.h"
#include "models/spec/text.h"
#include "platforms/device/extension.h"

// JSON, for kernels/python/gdb_tensors.py, which only reads memory and so needs no debug information of this library.
extern "C" {
const char* ascsim_debug_map = nullptr;
}

namespace ascsim::runtime {
namespace {

// An instruction may wait for one that the kernel has yet to issue, so the kernel goes on after this many cycles.
constexpr Cycle kPatience = 1U << 18U;
constexpr Cycle kFirstStep = 32;

const OptionRegistration kOptions{
    {{"in-order", nullptr, "finish each call before the kernel's next line, for a debugger; times mean nothing"}}};

class Backlog final : public isa::Observer {
public:
    void issued(const isa::Ticket& ticket) override { ++by_core[ticket.issuer.core]; }
    void finished(const isa::Ticket& ticket) override { --by_core[ticket.issuer.core]; }
    void sync_issued(const isa::SyncRecord& sync) override { ++by_core[sync.issuer.core]; }
    void sync_passed(const isa::SyncRecord& sync, const isa::Passage& /*passage*/) override {
        by_core[sync.issuer.core] -= isa::is_signal(sync.opcode) ? 0 : 1;
    }
    void sync_released(const isa::SyncRecord& signal, const isa::Release& /*release*/) override {
        --by_core[signal.issuer.core];
    }

    std::vector<std::uint64_t> by_core;
};
Backlog* backlog = nullptr;

std::uintptr_t address_of(const void* object) { return reinterpret_cast<std::uintptr_t>(object); }

// A module, so that it hears when the chip has been built.
class DebugMap final : public Extension, public sc_core::sc_module {
public:
    DebugMap(const sc_core::sc_module_name& name, const RunContext& context)
        : sc_module(name), spec_(context.environment.spec) {
        if (context.options.has("in-order")) {
            runs_in_order = true;
            backlog = &backlog_;
            backlog_.by_core.resize(spec_.core_count());
            context.environment.observers.attach(backlog_);
            if (!context.options.has("no-data")) {
                context.make_unit = core::make_model_unit;  // the byte queues would put the work off
            }
        }
    }

private:
    std::string describe(const chip::Chip& chip, std::uint32_t core) const {
        std::vector<std::string> memories;
        for (std::size_t index = 0; index < kSpaces; ++index) {
            const auto space = static_cast<Space>(index);
            const int owner = spec_.owner_of(core, space);
            if (auto* memory = owner >= 0 ? chip.cores()[owner]->local_memory(memory_of(space)) : nullptr) {
                memories.push_back(fmt::format(R"("{}":[{},{}])", name_of(space), address_of(memory->storage().data()),
                                               memory->storage().size()));
            }
        }
        return fmt::format(R"({{"name":"{}","scalar":{},"backlog":{},"memories":{{{}}}}})", spec_.core_name(core),
                           address_of(&chip.cores()[core]->scalar()),
                           runs_in_order ? address_of(&backlog_.by_core[core]) : 0, join(memories, ","));
    }

    void end_of_elaboration() override {
        const auto* chip = dynamic_cast<const chip::Chip*>(sc_core::sc_find_object("chip"));
        if (chip == nullptr) {
            return;
        }
        std::vector<std::string> cores;
        std::vector<std::string> spaces;
        for (std::uint32_t core = 0; core < chip->cores().size(); ++core) {
            cores.push_back(describe(*chip, core));
        }
        for (std::size_t index = 0; index < kSpaces; ++index) {
            spaces.push_back(fmt::format(R"("{}")", name_of(static_cast<Space>(index))));
        }
        // A FunctionRun has its core after its table of virtual functions.
        text_ = fmt::format(R"({{"gm":{},"gm_bytes":{},"local":{},"function":{},"function_core":{},)"
                            R"("spaces":[{}],"cores":[{}]}})",
                            address_of(&windows.gm), address_of(&windows.gm_bytes), address_of(&windows.local),
                            address_of(&isa::FunctionRun::current), sizeof(void*), join(spaces, ","), join(cores, ","));
        ascsim_debug_map = text_.c_str();
    }

    const ChipSpec& spec_;
    Backlog backlog_;
    std::string text_;
};

// After --threads has chosen the units, and before RTL replaces any.
const ExtensionRegistration kRegistration{17, [](const RunContext& context) -> std::unique_ptr<Extension> {
                                              return std::make_unique<DebugMap>("debug_map", context);
                                          }};

}  // namespace

bool runs_in_order = false;

// Only time passes. That orders nothing, so the checker finds the same races.
void wait_for_pipes() {
    core::Scalar* scalar = core::Scalar::current();
    if (scalar == nullptr || isa::FunctionRun::current != nullptr) {
        return;
    }
    for (Cycle step = kFirstStep; backlog->by_core[scalar->block().core] != 0 && step < kPatience; step *= 2) {
        scalar->spend(static_cast<double>(step));
        scalar->yield();
        scalar->stop_if_faulted();
    }
}

}  // namespace ascsim::runtime
