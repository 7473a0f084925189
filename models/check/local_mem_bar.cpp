#include "models/check/local_mem_bar.h"

#include <utility>

#include "models/isa/micro_op_bytes.h"
#include "models/isa/micro_op_traits.h"
#include "models/spec/text.h"

namespace ascsim::check {
namespace {

using isa::AccessClass;
using isa::ByteMask;
using isa::MicroCode;
using isa::MicroForm;
using isa::RegisterId;

// Numbered clocks, each with a tick per chain. They lie in one array, which widens as chains appear.
class Clocks {
public:
    void reset() {
        width_ = 1;
        chains_ = 0;
        words_.clear();
        count_ = 0;
    }
    void provide(std::size_t count) {
        if (count > count_) {
            count_ = count;
            words_.resize(count_ * width_);
        }
    }
    std::uint32_t add_chain() {
        if (chains_ == width_ * kTicksPerWord) {
            std::vector<Word> wider(words_.size() * 2);
            for (std::size_t i = 0; i < words_.size(); ++i) {
                wider[i / width_ * 2 * width_ + i % width_] = words_[i];
            }
            words_ = std::move(wider);
            width_ *= 2;
        }
        return chains_++;
    }

    // `to` becomes the latest of the others, and may be one of them.
    template <typename... Numbers>
    void join(std::size_t to, std::size_t first, Numbers... from) {
        Word* words = words_.data();
        for (std::size_t i = 0, width = width_; i < width; ++i) {
            Word latest = words[first * width + i];
            ((latest = later(latest, words[from * width + i])), ...);
            words[to * width + i] = latest;
        }
    }
    std::int32_t tick(std::size_t clock, std::uint32_t chain) const {
        return words_[clock * width_ + chain / kTicksPerWord][chain % kTicksPerWord];
    }
    void set(std::size_t clock, std::uint32_t chain, std::int32_t tick) {
        Word& word = words_[clock * width_ + chain / kTicksPerWord];
        word = later(word, (Word{0, 1, 2, 3} == static_cast<std::int32_t>(chain % kTicksPerWord)) & tick);
    }

private:
    static constexpr std::uint32_t kTicksPerWord = 4;
    using Word = std::int32_t __attribute__((vector_size(16)));

    static Word later(Word a, Word b) { return a > b ? a : b; }

    std::vector<Word> words_;
    std::size_t width_ = 1;
    std::size_t count_ = 0;
    std::uint32_t chains_ = 0;
};

// The clocks of a function.
constexpr std::size_t kCurrent = 0;
constexpr std::size_t kScalars = 1;  // the scalar unit's accesses are one chain
constexpr std::size_t all_of(AccessClass kind) { return 2 + index_of(kind); }
constexpr std::size_t barrier_before(AccessClass kind) { return 2 + isa::kAccessClasses + index_of(kind); }
constexpr std::size_t value_in(std::size_t id) { return 2 + 2 * isa::kAccessClasses + 3 * id; }
constexpr std::size_t loads_into(std::size_t id) { return value_in(id) + 1; }
constexpr std::size_t stores_from(std::size_t id) { return value_in(id) + 2; }
constexpr std::size_t kNothing = value_in(0);

// Accesses this many micro-operations apart lie far beyond any window. Silicon runs such code correctly, and the
// vendor's own samples rely on it.
constexpr std::int32_t kFarApart = 1024;

bool is_scalar(AccessClass kind) { return kind == AccessClass::ScalarLoad || kind == AccessClass::ScalarStore; }

}  // namespace

class LocalMemBar::Function {
public:
    Function(std::uint64_t ub_bytes, isa::FaultLog& faults)
        : faults_(faults), pages_(ceil_div(ub_bytes, isa::kRegisterBytes)) {}

    void observe(const isa::Ticket& function, const isa::MicroEvent& event) {
        if (function.issuer.serial != issuer_.serial || chain_of_.empty()) {
            begin(function);
        }
        const isa::MicroOp& operation = *event.operation;
        const isa::MicroRecord& record = *operation.record;
        ++ticks_;
        if (record.registers > registers_) {
            registers_ = record.registers;
            clocks_.provide(value_in(registers_ + 1U));
            chain_of_.resize(2 * (registers_ + std::size_t{1}), kNoChain);
        }
        const AccessClass kind = class_of(record.form.code);
        const std::size_t to =
            kind == AccessClass::None && record.results[0] != 0 ? value_in(record.results[0]) : kCurrent;
        const std::uint8_t flags = record.form.flags;
        if (record.sources[2] == 0 && (flags & (MicroForm::kMerge | MicroForm::kComputed)) == 0) {
            clocks_.join(to, value_in(record.sources[0]), value_in(record.sources[1]), value_in(record.mask));
        } else {
            clocks_.join(to, value_in(record.sources[0]), value_in(record.sources[1]), value_in(record.sources[2]),
                         value_in(record.mask),
                         (flags & MicroForm::kMerge) != 0 ? value_in(record.results[0]) : kNothing,
                         (flags & MicroForm::kComputed) != 0 ? all_of(AccessClass::ScalarLoad) : kNothing);
        }
        if (kind != AccessClass::None) {
            check_use(operation);
            access(event, kind);
        } else if (record.form.code == MicroCode::Barrier) {
            barrier(record.form);
        } else if (record.results[1] != 0) {
            clocks_.join(value_in(record.results[1]), to);
        }
    }

    std::uint64_t findings = 0;

private:
    static constexpr std::uint32_t kNoChain = UINT32_MAX;

    // An access, for the bytes of one page of which it is the last store or the last load of its chain.
    struct Use {
        ByteMask bytes;
        Cycle finished;
        MicroForm form;
        isa::SourceId source;
        std::uint32_t chain;
        std::int32_t tick;
        isa::MovedRegisters registers;
        std::uint32_t next;  // in `uses_`, or 0
    };
    struct Page {
        std::uint32_t function = 0;
        std::uint32_t first = 0;
    };

    void begin(const isa::Ticket& function) {
        issuer_ = function.issuer;
        ++functions_;
        ticks_ = 0;
        registers_ = 0;
        clocks_.reset();
        clocks_.provide(value_in(1));
        chain_of_.assign(2, kNoChain);
        uses_.resize(1);
        spare_ = 0;
    }

    void barrier(const MicroForm& form) {
        for (unsigned earlier = 0; earlier < isa::kAccessClasses; ++earlier) {
            for (unsigned later = 0; later < isa::kAccessClasses; ++later) {
                if (((form.variant >> earlier) & (form.layout >> later) & 1U) != 0) {
                    const std::size_t floor = barrier_before(static_cast<AccessClass>(later));
                    clocks_.join(floor, floor, all_of(static_cast<AccessClass>(earlier)));
                }
            }
        }
    }

    void access(const isa::MicroEvent& event, AccessClass kind) {
        const isa::MicroOp& operation = *event.operation;
        started_ = event.started;
        const isa::MicroRecord& record = *operation.record;
        const bool stores = is_store(kind);
        const isa::MovedRegisters moved = moved_registers(record);
        // Scalar accesses move no register, so they share the chain of register 0.
        std::uint32_t& chain = chain_of_[2 * std::size_t{moved.first} + (stores && moved.first != 0 ? 1 : 0)];
        if (record.form.code == MicroCode::LoadPrime) {
            return;
        }
        chain = chain == kNoChain ? clocks_.add_chain() : chain;
        const auto order_of = [&](RegisterId id) {
            return is_scalar(kind) ? kScalars : stores ? stores_from(id) : loads_into(id);
        };
        clocks_.join(kCurrent, kCurrent, barrier_before(kind), loads_into(moved.first), loads_into(moved.second),
                     order_of(moved.first), order_of(moved.second));
        clocks_.set(kCurrent, chain, ticks_);
        for (const isa::MicroRun& run : operation.runs) {
            isa::for_each_page(run.address, run.bytes, [&](std::uint32_t page, const ByteMask& bytes) {
                visit(page, {bytes, event.finished, record.form, record.source, chain, ticks_, moved, 0}, stores);
            });
        }
        clocks_.join(all_of(kind), all_of(kind), kCurrent);
        clocks_.join(order_of(moved.first), kCurrent);
        if (moved.second != 0) {
            clocks_.join(order_of(moved.second), kCurrent);
        }
        for (const RegisterId result : {record.results[0], stores ? RegisterId{} : moved.second}) {
            if (result != 0) {
                clocks_.join(value_in(result), kCurrent);
            }
        }
    }

    // Checks the access against the page's earlier ones, and takes the place of those that it makes redundant.
    void visit(std::uint32_t number, const Use& use, bool stores) {
        Page& page = pages_[number];
        if (page.function != functions_) {
            page = {functions_, 0};
        }
        for (std::uint32_t* link = &page.first; *link != 0;) {
            Use& earlier = uses_[*link];
            if (!(earlier.bytes & use.bytes).empty()) {
                if ((stores || is_store(class_of(earlier.form.code))) &&
                    clocks_.tick(kCurrent, earlier.chain) < earlier.tick) {
                    report_hazard(earlier, use, number);
                }
                if (stores || (earlier.chain == use.chain && !is_store(class_of(earlier.form.code)))) {
                    earlier.bytes = earlier.bytes & ~use.bytes;
                }
            }
            if (earlier.bytes.empty()) {
                spare_ = std::exchange(*link, std::exchange(earlier.next, spare_));
            } else {
                link = &earlier.next;
            }
        }
        // The pieces of a scattered access share one entry.
        if (Use& last = uses_[page.first]; page.first != 0 && last.tick == use.tick) {
            last.bytes = last.bytes | use.bytes;
            return;
        }
        std::uint32_t index = spare_;
        if (index != 0) {
            spare_ = uses_[index].next;
            uses_[index] = use;
        } else {
            index = static_cast<std::uint32_t>(uses_.size());
            uses_.push_back(use);
        }
        uses_[index].next = std::exchange(page.first, index);
    }

    void report(isa::Fault fault, isa::SourceId source) {
        ++findings;
        fault.issuer = issuer_;
        fault.issuer.source = source;
        faults_.report(std::move(fault));
    }

    [[gnu::noinline]] void report_hazard(const Use& earlier, const Use& later, std::uint32_t page) {
        const AccessClass first = class_of(earlier.form.code);
        const AccessClass second = class_of(later.form.code);
        const ByteMask both = earlier.bytes & later.bytes;
        const std::uint64_t base = std::uint64_t{page} * isa::kRegisterBytes;
        const bool one_register = earlier.registers.shares(later.registers);
        const bool far = later.tick - earlier.tick >= kFarApart && earlier.finished <= started_;
        const std::string other = name_of(earlier.form);
        isa::Fault fault{isa::Rule::LocalMemBar};
        fault.message = std::string(name_of(later.form)) + (is_store(second) ? " writes UB " : " reads UB ") +
                        hex(base + both.next(0)) + ".." + hex(base + both.extent() - 1);
        if (one_register || far) {
            fault.message += " after " + other + (is_store(first) ? " wrote" : " read") + " it, and only their " +
                             (one_register ? "common register" : "distance") + " orders them";
            fault.severity = isa::Severity::Warning;
            clocks_.set(kCurrent, earlier.chain, earlier.tick);
        } else {
            fault.message += " while " + other + " may still be " + (is_store(first) ? "writing it" : "reading it");
        }
        fault.fix = std::string("insert LocalMemBar<MemType::") + name_of(first) + ", MemType::" + name_of(second) +
                    ">() between them";
        fault.related.push_back(
            {earlier.source, std::string(is_store(first) ? "the earlier store" : "the earlier load") +
                                 ", in the same vector function"});
        report(std::move(fault), later.source);
    }

    void check_use(const isa::MicroOp& operation) {
        const isa::MicroRecord& record = *operation.record;
        // All alignments divide a block.
        if (record.address % 32 != 0 || record.form.code == MicroCode::GatherBlocks ||
            operation.misuse != isa::MicroMisuse::None) {
            check_unusual_use(operation);
        }
    }

    [[gnu::noinline]] void check_unusual_use(const isa::MicroOp& operation) {
        const isa::MicroRecord& record = *operation.record;
        const std::uint32_t alignment = alignment_of(record.form);
        auto address = static_cast<std::uint64_t>(record.address);
        for (const isa::MicroRun& run : operation.runs) {
            address = record.form.code == MicroCode::GatherBlocks && address % alignment == 0 ? run.address : address;
        }
        const auto complain = [&](isa::Rule rule, const std::string& message, const char* fix) {
            report({rule, {}, name_of(record.form) + message, fix}, record.source);
        };
        if (address % alignment != 0 && operation.runs.count != 0) {
            complain(
                isa::Rule::Alignment,
                " is given UB " + hex(address) + ", which is not a multiple of " + std::to_string(alignment) + " bytes",
                "align the address, or use Load, Store or the UnAlign calls");
        } else if (operation.misuse == isa::MicroMisuse::Unprimed) {
            complain(isa::Rule::Parameter, " reads UB " + hex(address) + ", but its register does not hold that block",
                     "call LoadUnAlignPre with this address and register first");
        } else if (operation.misuse == isa::MicroMisuse::Unflushed) {
            complain(isa::Rule::Parameter, " loses the bytes that wait in its register after the last 32-byte boundary",
                     "call StoreUnAlignPost after the last StoreUnAlign of each contiguous stretch");
        }
    }

    isa::FaultLog& faults_;
    isa::Issuer issuer_;
    Clocks clocks_;
    std::vector<std::uint32_t> chain_of_;  // per register, for its loads and its stores
    std::vector<Page> pages_;
    std::vector<Use> uses_;
    std::uint32_t spare_ = 0;  // a list of free entries
    std::uint32_t functions_ = 0;
    std::int32_t ticks_ = 0;  // micro-operations so far
    Cycle started_ = 0;       // of the current access
    RegisterId registers_ = 0;
};

LocalMemBar::LocalMemBar(const ChipSpec& spec, isa::FaultLog& faults)
    : spec_(spec), faults_(faults), functions_(spec.core_count()) {}

LocalMemBar::~LocalMemBar() = default;

void LocalMemBar::micro_operations(const isa::Ticket& function, const isa::MicroTrace& trace) {
    if (blameless_.has(trace.shape)) {
        return;
    }
    std::unique_ptr<Function>& state = functions_[function.issuer.core];
    if (!state) {
        state = std::make_unique<Function>(spec_.size_of(Space::UB), faults_);
    }
    const std::uint64_t before = state->findings;
    trace.for_each([&](const isa::MicroEvent& event) { state->observe(function, event); });
    if (state->findings == before) {
        blameless_.add(trace.shape);
    }
}

}  // namespace ascsim::check
