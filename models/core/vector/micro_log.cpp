#include "models/core/vector/micro_log.h"

#include <algorithm>

namespace ascsim::core {
namespace {

using isa::kRegisterBytes;
using isa::MicroCode;

// Joins runs that touch, then equal runs at equal distances.
class RegionBuilder {
public:
    RegionBuilder(std::vector<isa::Access>& accesses, isa::AccessKind kind) : accesses_(accesses), kind_(kind) {}

    // Runs come in ascending order.
    void add(std::uint64_t begin, std::uint64_t end) {
        if (begin != open_.end) {
            close_run();
            open_.begin = begin;
        }
        open_.end = end;
    }
    void finish() {
        close_run();
        close_region();
    }

private:
    void close_run() {
        if (open_.empty()) {
            return;
        }
        const std::uint64_t length = open_.end - open_.begin;
        axis_.stride = axis_.count == 1 ? open_.begin - first_.begin : axis_.stride;
        if (length != first_.end - first_.begin || open_.begin != first_.begin + axis_.count * axis_.stride) {
            close_region();
            first_ = open_;
            axis_.count = 0;
        }
        ++axis_.count;
    }
    void close_region() {
        if (axis_.count != 0) {
            accesses_.push_back({{first_.begin, first_.end - first_.begin, {axis_}}, Space::UB, kind_});
        }
    }

    std::vector<isa::Access>& accesses_;
    const isa::AccessKind kind_;
    isa::Interval open_;
    isa::Interval first_;
    isa::Axis axis_{0, 0};
};

// Whether lanes further up the register come from bytes further up in memory.
bool is_proportional(const isa::MicroForm& form) {
    const auto spread = static_cast<isa::LoadSpread>(form.variant);
    return form.code == MicroCode::LoadUnaligned ||
           (form.code == MicroCode::Load && spread != isa::LoadSpread::Element && spread != isa::LoadSpread::Block);
}

}  // namespace

MicroLog::MicroLog(std::uint64_t ub_bytes)
    : pages_(ceil_div(ub_bytes, kRegisterBytes)), touched_(ceil_div(pages_.size(), 64)) {}

void MicroLog::mark_unflushed(const std::function<bool(isa::RegisterId)>& holds_bytes) {
    std::vector<isa::RegisterId> seen;
    for (std::size_t i = size(); i-- != 0;) {
        const isa::RegisterId id = records_[i].results[0];
        if (id != 0 && isa::is_store(class_of(records_[i].form.code)) &&
            std::find(seen.begin(), seen.end(), id) == seen.end()) {
            seen.push_back(id);
            steps_[i].misuse = holds_bytes(id) ? isa::MicroMisuse::Unflushed : steps_[i].misuse;
        }
    }
}

// Walks backwards, knowing for each register one more than the number of leading bytes that are still needed.
// 0 means that nothing reads it; such a value counts as needed whole.
void MicroLog::trim_loads() {
    needed_.assign(isa::kMaxRegisters, 0);
    std::uint16_t* needed = needed_.data();
    const auto need = [&](isa::RegisterId id, std::uint32_t bytes) {
        needed[id] = std::max(needed[id], static_cast<std::uint16_t>(bytes + 1));
    };
    isa::MicroRun* runs = runs_.data() + runs_.size();
    for (std::size_t i = size(); i-- != 0;) {
        const isa::MicroRecord& record = records_[i];
        const isa::MicroStep& step = steps_[i];
        const MicroCode code = record.form.code;
        runs -= step.runs;
        needed[0] = 0;
        const std::uint32_t most = std::max(needed[record.results[0]], needed[record.results[1]]);
        const std::uint32_t wanted = most == 0 ? kRegisterBytes : most - 1;
        needed[record.results[1]] = 0;
        if ((record.form.flags & isa::MicroForm::kMerge) == 0) {
            needed[record.results[0]] = 0;
        }
        if (wanted < kRegisterBytes && step.runs == 1 && is_proportional(record.form)) {
            const std::uint64_t bytes = ceil_div(std::uint64_t{runs->bytes} * wanted, kRegisterBytes);
            runs->bytes = static_cast<std::uint16_t>(round_up(bytes, isa::lane_bytes(record.form.type)));
        }
        const bool local = isa::keeps_lanes(code);
        const std::uint32_t first = local ? std::min<std::uint32_t>(step.extent, wanted) : step.extent;
        const std::uint32_t others = code == MicroCode::Select             ? wanted
                                     : local || code == MicroCode::Scatter ? first
                                                                           : kRegisterBytes;
        need(record.sources[0], first);
        need(record.sources[1], others);
        need(record.sources[2], others);
        need(record.mask, local ? wanted : kRegisterBytes);
    }
}

isa::MicroTrace MicroLog::close() {
    trim_loads();
    isa::MicroRuns runs{runs_.data(), 0};
    for (std::size_t i = 0; i < size(); ++i) {
        runs = {runs.end(), steps_[i].runs};
        const bool stores = isa::is_store(class_of(records_[i].form.code));
        for (const isa::MicroRun& run : runs) {
            isa::for_each_page(run.address, run.bytes, [&](std::uint32_t number, const isa::ByteMask& bytes) {
                Page& page = pages_[number];
                touched_[number / 64] |= std::uint64_t{1} << number % 64;
                if (stores) {
                    page.written = page.written | bytes;
                } else {
                    page.read = page.read | (bytes & ~page.written);
                }
            });
        }
    }
    return trace();
}

void MicroLog::clear() {
    records_.clear();
    steps_.clear();
    runs_.clear();
}

void MicroLog::take_footprint(std::vector<isa::Access>& accesses) {
    for (const isa::AccessKind kind : {isa::AccessKind::Read, isa::AccessKind::Write}) {
        RegionBuilder builder(accesses, kind);
        for (std::size_t word = 0; word < touched_.size(); ++word) {
            for (std::uint64_t rest = touched_[word]; rest != 0; rest &= rest - 1) {
                const std::uint64_t number = 64 * word + static_cast<unsigned>(__builtin_ctzll(rest));
                isa::ByteMask& bytes = kind == isa::AccessKind::Read ? pages_[number].read : pages_[number].written;
                bytes.for_each_run([&](std::uint32_t begin, std::uint32_t end) {
                    builder.add(number * kRegisterBytes + begin, number * kRegisterBytes + end);
                });
                bytes = {};
            }
        }
        builder.finish();
    }
    std::fill(touched_.begin(), touched_.end(), 0);
}

}  // namespace ascsim::core
