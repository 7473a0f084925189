#include "models/core/vector/function_shapes.h"

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <map>

namespace ascsim::core {
namespace {

using isa::MicroCode;
using isa::MicroRecord;

// Some 64 MiB of records, steps and runs. Beyond that, all shapes are forgotten.
constexpr std::size_t kMostEntries = 1U << 19U;
// A prime, so that a sample meets each micro-operation of a loop.
constexpr std::size_t kSampleStep = 31;

// The record's scalar, unless it is only a value to compute with.
std::uint64_t shaping_scalar(const MicroRecord& record) {
    return isa::keeps_lanes(record.form.code) || record.form.code == MicroCode::ScalarStore ? 0 : record.scalar;
}

std::uint64_t hash_of(const std::vector<MicroRecord>& records, std::size_t step = 1) {
    std::uint64_t hash = records.size();
    for (std::size_t i = 0; i < records.size(); i += step) {
        const MicroRecord& record = records[i];
        const std::uint64_t word = static_cast<std::uint64_t>(record.address) + (shaping_scalar(record) << 20U) +
                                   (std::uint64_t{record.source} << 40U) + record.scalar_operations;
        hash = (hash << 5U | hash >> 59U) + word * 0x9e3779b97f4a7c15ULL;
    }
    return hash;
}

bool are_alike(const std::vector<MicroRecord>& known, const std::vector<MicroRecord>& records,
               std::vector<execute::MicroValue>& values) {
    static_assert(std::has_unique_object_representations_v<MicroRecord>);
    values.clear();
    const std::size_t count = known.size();
    if (count != records.size() || count == 0) {
        return count == records.size();
    }
    if (std::memcmp(known.data(), records.data(), count * sizeof(MicroRecord)) == 0) {
        return true;
    }
    for (std::size_t i = 0; i < count; ++i) {
        const MicroRecord& a = known[i];
        const MicroRecord& b = records[i];
        // In two parts, which the compiler inlines.
        if (std::memcmp(&a, &b, offsetof(MicroRecord, address)) != 0 || a.address != b.address) {
            return false;
        }
        if (a.scalar != b.scalar) {
            if (shaping_scalar(a) != shaping_scalar(b)) {
                return false;
            }
            values.push_back({i, b.scalar});
        }
    }
    return true;
}

}  // namespace

std::shared_ptr<FunctionShapes> FunctionShapes::of(const ChipSpec& chip) {
    static std::map<const ChipSpec*, std::weak_ptr<FunctionShapes>> by_chip;
    std::shared_ptr<FunctionShapes> shapes = by_chip[&chip].lock();
    if (!shapes) {
        by_chip[&chip] = shapes = std::make_shared<FunctionShapes>();
    }
    return shapes;
}

std::shared_ptr<const FunctionShape> FunctionShapes::find(const std::vector<MicroRecord>& records,
                                                          std::vector<execute::MicroValue>& values) {
    std::shared_ptr<const FunctionShape>& recent = recent_[hash_of(records, kSampleStep) % recent_.size()];
    if (!recent || !are_alike(recent->program.records(), records, values)) {
        const auto found = shapes_.find(hash_of(records));
        if (found == shapes_.end() || !are_alike(found->second->program.records(), records, values)) {
            return nullptr;
        }
        recent = found->second;
    }
    return recent;
}

std::shared_ptr<const FunctionShape> FunctionShapes::add(FunctionShape shape) {
    static isa::ShapeId last_id = 0;
    shape.id = ++last_id;
    const std::size_t entries = shape.steps.size() + shape.runs.size() / 4 + shape.footprint.size() + 4;
    if (entries_ + entries > kMostEntries) {
        shapes_.clear();
        recent_ = {};
        entries_ = 0;
    }
    entries_ += entries;
    const std::uint64_t hash = hash_of(shape.program.records());
    return shapes_[hash] = std::make_shared<const FunctionShape>(std::move(shape));
}

}  // namespace ascsim::core
