#include "models/cosim/scoreboard.h"

#include <algorithm>
#include <cstring>

#include "models/capi/memories.h"
#include "models/cosim/violation.h"
#include "models/spec/text.h"

namespace ascsim::cosim {
namespace {

std::string value_text(const std::uint8_t* data, std::uint64_t bytes) {
    std::uint64_t value = 0;
    std::memcpy(&value, data, bytes);
    const std::string digits = hex(value).substr(2);
    return "0x" + std::string(2 * bytes - digits.size(), '0') + digits;
}

std::string place_text(Space space, std::uint64_t address) {
    return std::string(capi::memory_name(space)) + " " + hex(address);
}

}  // namespace

void Scoreboard::expect(const isa::Instruction& instruction, const isa::Description& description,
                        std::vector<capi::Segment> outputs, const Image& before) {
    Expectation& command = commands_.emplace_back();
    command.element_bytes = bytes_of(instruction.operands[0].type);
    std::uint64_t distinct = 0;
    for (capi::Segment& output : outputs) {
        std::vector<std::uint8_t> actual = output.bytes;
        const std::size_t size = actual.size();
        distinct += size;
        command.stretches.push_back({std::move(output), std::move(actual), std::vector<std::uint8_t>(size, 1)});
    }
    std::uint64_t written = 0;
    for (const isa::Access& access : description.accesses) {
        written += access.writes() ? access.region.bytes() : 0;
    }
    // A footprint names each byte once, but the work shows when results are accumulated or overwritten.
    const isa::Work& work = description.work;
    command.rewrites =
        std::max({written, work.bytes, bytes_of(instruction.operands[0].type, work.operations)}) > distinct;

    // The model leaves some padding as it is, so the unit need not write that.
    const auto is_padding = [](const isa::Access& access) {
        return access.writes() && (access.flags & isa::Access::kPadding) != 0;
    };
    for (const capi::Extent& padding : capi::extents_of(description, is_padding)) {
        if (Stretch* stretch = command.find(padding)) {
            const std::uint8_t* old = before(padding.space, padding.address);
            const std::uint64_t offset = padding.address - stretch->expected.address;
            for (std::uint64_t i = 0; i < std::min(padding.bytes, stretch->owed.size() - offset); ++i) {
                stretch->owed[offset + i] = old[i] != stretch->expected.bytes[offset + i] ? 1 : 0;
            }
        }
    }
}

Scoreboard::Stretch* Scoreboard::Expectation::find(const capi::Extent& place) {
    const auto after = std::upper_bound(stretches.begin(), stretches.end(), place,
                                        [](const capi::Extent& a, const Stretch& b) { return a < b.extent(); });
    if (after == stretches.begin()) {
        return nullptr;
    }
    Stretch& stretch = *std::prev(after);
    return stretch.expected.space == place.space && place.address < stretch.extent().end() ? &stretch : nullptr;
}

void Scoreboard::Expectation::compare(const Stretch& stretch, std::uint64_t offset, std::uint64_t bytes,
                                      std::size_t command) const {
    const std::uint8_t* expected = stretch.expected.bytes.data();
    const std::uint8_t* actual = stretch.actual.data();
    if (std::memcmp(expected + offset, actual + offset, bytes) == 0) {
        return;
    }
    const auto wrong = static_cast<std::uint64_t>(
        std::mismatch(expected + offset, expected + offset + bytes, actual + offset).first - expected);
    const std::uint64_t first = wrong - wrong % element_bytes;
    const std::uint64_t size = std::min(element_bytes, stretch.actual.size() - first);
    throw Violation(Violation::Kind::Mismatch,
                    "differs from the model at " +
                        place_text(stretch.expected.space, stretch.expected.address + first) + ": expected " +
                        value_text(expected + first, size) + ", actual " + value_text(actual + first, size),
                    command);
}

void Scoreboard::observe_write(const capi::Extent& place, const std::uint8_t* data) {
    for (capi::Extent rest = place; rest.bytes != 0;) {
        Stretch* stretch = nullptr;
        std::size_t command = 0;
        for (; command < commands_.size(); ++command) {
            stretch = commands_[command].find(rest);
            if (stretch != nullptr) {
                break;
            }
        }
        if (stretch == nullptr) {
            throw Violation(Violation::Kind::Footprint, "writes " + place_text(rest.space, rest.address) +
                                                            ", which lies outside the command's footprint");
        }
        const std::uint64_t offset = rest.address - stretch->expected.address;
        const std::uint64_t bytes = std::min(rest.bytes, stretch->actual.size() - offset);
        std::memcpy(&stretch->actual[offset], data + (rest.address - place.address), bytes);
        std::memset(&stretch->owed[offset], 0, bytes);
        if (!commands_[command].rewrites) {
            commands_[command].compare(*stretch, offset, bytes, command);
        }
        rest = {rest.space, rest.address + bytes, rest.bytes - bytes};
    }
}

void Scoreboard::finish_oldest() {
    const Expectation& command = commands_.front();
    for (const Stretch& stretch : command.stretches) {
        const std::size_t size = stretch.owed.size();
        if (const void* owed = std::memchr(stretch.owed.data(), 1, size)) {
            const auto offset =
                static_cast<std::uint64_t>(static_cast<const std::uint8_t*>(owed) - stretch.owed.data());
            throw Violation(
                Violation::Kind::Mismatch,
                "raises done without having written " +
                    place_text(stretch.expected.space, stretch.expected.address + offset) + ": expected " +
                    value_text(&stretch.expected.bytes[offset], std::min(command.element_bytes, size - offset)) +
                    ", actual nothing");
        }
        command.compare(stretch, 0, size, 0);
    }
    commands_.pop_front();
}

}  // namespace ascsim::cosim
