// Judges a library call by the rules that it states.
#include <algorithm>
#include <cstring>
#include <string>

#include "kernel_call_rules.h"
#include "models/isa/region.h"
#include "models/spec/text.h"

namespace ascsim::api {
namespace {

using isa::Interval;
using isa::Rule;
using Role = CallOperand::Role;

constexpr std::uint32_t kBlock = 32;
constexpr const char* kOwnSpace = "give sharedTmpBuffer bytes that no operand of the call has";

// The last call, with the first operand that lies in its temporary space.
struct Exposed {
    const char* call;
    const char* name;
    std::uint32_t begin;
    std::uint32_t end;
};

Interval bytes_of(const CallOperand& operand) { return {operand.begin, std::uint64_t{operand.begin} + operand.bytes}; }

std::string placed(const char* name, Interval bytes) {
    return std::string(name) + " (UB " + hex(bytes.begin) + ".." + hex(bytes.end - 1) + ")";
}

bool overlap(const CallOperand& a, const CallOperand& b) {
    return a.bytes != 0 && b.bytes != 0 && bytes_of(a).overlaps(bytes_of(b));
}

std::string overlapping(const char* call, const CallOperand& a, const CallOperand& b) {
    return std::string(call) + " is given " + placed(a.name, bytes_of(a)) + " on " + placed(b.name, bytes_of(b));
}

void check_sharing(const char* call, Sharing sharing, const CallOperand& result, const CallOperand& source) {
    sharing = result.never_shared || source.never_shared ? Sharing::Never : sharing;
    const bool in_place = result.begin == source.begin;
    if (!overlap(result, source) || sharing == Sharing::Any || (sharing == Sharing::InPlace && in_place)) {
        return;
    }
    const std::string message =
        overlapping(call, result, source) +
        (sharing == Sharing::InPlace ? ", which it may overlap only in place" : ", which it may not overlap");
    const std::string fix = std::string("give ") + result.name + " a buffer of its own";
    if (sharing == Sharing::Tolerated && in_place) {
        port::warn(Rule::Overlap, fix.c_str(), message.c_str());
    } else {
        port::report(Rule::Overlap, fix.c_str(), "%s", message.c_str());
    }
}

// Calls work from the start of their space, so its first operand is the one in danger.
void check_temporary(const char* call, OverlapRules rules, const CallOperand& space,
                     std::initializer_list<CallOperand> operands) {
    const CallOperand* first = nullptr;
    for (const CallOperand& operand : operands) {
        if (operand.role != Role::Temporary && overlap(operand, space) &&
            (first == nullptr || operand.begin < first->begin)) {
            first = &operand;
        }
    }
    if (first == nullptr) {
        return;
    }
    const std::string message = overlapping(call, space, *first);
    if (rules.temporary_apart && first->begin <= space.begin) {
        port::report(Rule::Overlap, kOwnSpace, "%s, which it may not overlap", message.c_str());
        return;
    }
    if (rules.temporary_apart) {
        port::warn(Rule::Overlap, "end sharedTmpBuffer before the operand with SetSize",
                   (message + "; on silicon it may use all of that space").c_str());
    }
    state<Exposed>() = {call, first->name, first->begin, first->begin + first->bytes};
}

}  // namespace

CallOperand operand_of(Role role, const char* name, const isa::Operand& place, std::uint32_t count) {
    // A tensor that lies elsewhere is refused by the first instruction that uses it.
    const std::uint64_t bytes = place.space == Space::UB ? ascsim::bytes_of(place.type, count) : 0;
    return {name, static_cast<std::uint32_t>(place.address), static_cast<std::uint32_t>(bytes), role};
}

void check_call(const char* call, OverlapRules rules, std::initializer_list<CallOperand> operands) {
    if (!port::is_checked()) {
        return;
    }
    state<Exposed>() = {};
    for (const CallOperand& operand : operands) {
        if (operand.bytes != 0 && operand.aligned && operand.begin % kBlock != 0) {
            port::report(Rule::Alignment, "start the tensor at a multiple of 32 bytes",
                         "%s is given %s at UB %s, which is not aligned to 32 bytes", call, operand.name,
                         hex(operand.begin).c_str());
        }
        if (operand.role == Role::Temporary) {
            check_temporary(call, rules, operand, operands);
        }
        for (const CallOperand& other : operands) {
            if (operand.role == Role::Result && other.role == Role::Source) {
                check_sharing(call, rules.sharing, operand, other);
            }
        }
    }
}

void note_temporary_use(const char* call, std::uint64_t address, std::uint32_t bytes) {
    const Exposed& exposed = state<Exposed>();
    const Interval used{address, address + bytes};
    const Interval operand{exposed.begin, exposed.end};
    if (bytes != 0 && used.overlaps(operand) && std::strcmp(call, exposed.call) == 0) {
        port::report(Rule::Overlap, kOwnSpace, "%s keeps %s on %s", call, placed("intermediate values", used).c_str(),
                     placed(exposed.name, operand).c_str());
    }
}

void check_limits(const char* call, std::initializer_list<SizeLimit> limits) {
    for (const SizeLimit& limit : limits) {
        if ((limit.value % limit.step == 0 && limit.value >= limit.least && limit.value <= limit.most) ||
            !port::is_checked()) {
            continue;
        }
        std::string wanted = limit.step == 1 ? "a value" : "a multiple of " + std::to_string(limit.step);
        wanted += limit.least == 0 ? "" : " from " + std::to_string(limit.least);
        wanted += limit.most == UINT32_MAX ? "" : " up to " + std::to_string(limit.most);
        wanted = limit.least == limit.most ? std::to_string(limit.most) : wanted;
        port::report(Rule::Parameter,
                     ("pad or split the data so that " + std::string(limit.name) + " is " + wanted).c_str(),
                     "%s is given %s = %u, but needs %s", call, limit.name, limit.value, wanted.c_str());
    }
}

}  // namespace ascsim::api
