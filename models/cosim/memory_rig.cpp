#include "models/cosim/memory_rig.h"

#include <algorithm>

#include "models/spec/text.h"

namespace ascsim::cosim {
namespace {

constexpr unsigned kMaxLanes = 64;
constexpr unsigned kAddressBits = 32;
constexpr unsigned kMaxWordBits = 4096;

// visit(lane) for each set bit.
template <typename Visit>
void for_each_lane(std::uint64_t lanes, Visit visit) {
    for (; lanes != 0; lanes &= lanes - 1) {
        visit(static_cast<std::size_t>(__builtin_ctzll(lanes)));
    }
}

}  // namespace

MemoryRig::Lanes::Lanes(Module& module, const std::string& prefix)
    : valid(module.input(prefix + "valid", 1, kMaxLanes)),
      ready(module.output(prefix + "ready", valid.bits(), valid.bits())),
      addresses(module.input(prefix + "addr", kAddressBits * valid.bits(), kAddressBits * valid.bits())),
      offered(valid.bits()) {}

MemoryRig::MemoryRig(const Plugin& plugin, const ChipSpec& spec, Space space, const RigSettings& settings,
                     bool compares, const Instance& instance)
    : module_(plugin, spec, settings, instance),
      space_(space),
      reads_(module_, "rd_"),
      writes_(module_, "wr_"),
      unanswered_(reads_.valid.bits()),
      seed_{settings.seed, instance.stream},
      pressure_(settings.stall_percent, seed_),
      timeout_(settings.timeout),
      expected_(compares ? spec.size_of(space) : 0),
      written_(expected_.size()) {
    const unsigned read_lanes = reads_.valid.bits();
    const unsigned write_lanes = writes_.valid.bits();
    answered_ = module_.output("rd_rvalid", read_lanes, read_lanes);
    read_data_ = module_.output("rd_rdata", 8 * read_lanes, kMaxWordBits * read_lanes);
    word_ = read_data_.bytes() / read_lanes;
    if ((word_ & (word_ - 1)) != 0 || 8 * word_ * read_lanes != read_data_.bits()) {
        module_.refuse("has " + std::to_string(read_data_.bits()) +
                       " bits in rd_rdata, which is not a power of two of "
                       "bytes for each of its " +
                       std::to_string(read_lanes) + " lanes");
    }
    write_data_ = module_.input("wr_data", 8 * word_ * write_lanes, 8 * word_ * write_lanes);
    strobes_ = module_.input("wr_strb", word_ * write_lanes, word_ * write_lanes);
    if (const Pin capacity = module_.output("capacity", 1, 64, Module::Need::Optional); capacity.present()) {
        module_.reset_once();
        if (capacity.value() < spec.size_of(space)) {
            module_.refuse("holds " + std::to_string(capacity.value()) + " bytes, but " + name_of(space) + " has " +
                           std::to_string(spec.size_of(space)) + " on " + spec.name);
        }
    }
}

void MemoryRig::add(bool writes, std::uint64_t address, std::uint64_t bytes, std::uint8_t* data) {
    std::vector<Request>& requests = (writes ? writes_ : reads_).requests;
    for (std::uint64_t done = 0; done < bytes;) {
        const auto part = static_cast<std::uint32_t>(std::min(bytes - done, word_ - (address + done) % word_));
        requests.push_back({address + done, part, groups_, data != nullptr ? data + done : nullptr});
        done += part;
    }
}

void MemoryRig::offer(Lanes& lanes, std::uint32_t group) {
    for (std::size_t lane = 0; lane < lanes.offered.size(); ++lane) {
        if (lanes.next == lanes.requests.size() || lanes.requests[lanes.next].group > group) {
            break;
        }
        if (((lanes.offering >> lane) & 1U) != 0 || pressure_.stalls()) {
            continue;
        }
        const Request& request = lanes.requests[lanes.next++];
        lanes.offered[lane] = &request;
        lanes.offering |= std::uint64_t{1} << lane;
        const std::size_t first = request.address % word_;
        const auto address = static_cast<std::uint32_t>(request.address - first);
        std::memcpy(lanes.addresses.data() + lane * sizeof address, &address, sizeof address);
        if (&lanes == &reads_) {
            continue;
        }
        // Bytes without a strobe are junk, so that a memory which stores them is found out.
        std::memset(write_data_.data() + lane * word_, 0xa5, word_);
        const std::size_t end = request.data != nullptr ? first + request.bytes : first;
        std::copy_n(request.data, end - first, write_data_.data() + lane * word_ + first);
        for (std::size_t byte = 0, bit = lane * word_; byte < word_; ++byte, ++bit) {
            std::uint8_t& strobes = strobes_.data()[bit / 8];
            strobes = (strobes & ~(1U << bit % 8)) | (byte >= first && byte < end ? 1U << bit % 8 : 0);
        }
    }
    lanes.valid.set(lanes.offering);
}

std::size_t MemoryRig::take_accepted(Lanes& lanes) {
    const std::uint64_t accepted = lanes.offering & lanes.ready.value();
    lanes.offering &= ~accepted;
    for_each_lane(accepted, [&](std::size_t lane) {
        const Request* request = lanes.offered[lane];
        if (&lanes == &reads_) {
            unanswered_[lane].push_back(request);
        } else if (request->data != nullptr && !expected_.empty()) {
            std::memcpy(&expected_[request->address], request->data, request->bytes);
            std::memset(&written_[request->address], 1, request->bytes);
        }
    });
    return static_cast<std::size_t>(__builtin_popcountll(accepted));
}

void MemoryRig::compare(const Request& request, const std::uint8_t* actual) const {
    for (std::uint64_t i = 0, at = request.address; i < request.bytes; ++i, ++at) {
        if (written_[at] != 0 && actual[i] != expected_[at]) {
            throw Violation(Violation::Kind::Mismatch, std::string("differs from the model at ") + name_of(space_) +
                                                           " " + hex(at) + ": expected " + hex(expected_[at]) +
                                                           ", actual " + hex(actual[i]));
        }
    }
}

std::size_t MemoryRig::take_answers() {
    const std::uint64_t answered = answered_.value();
    for_each_lane(answered, [&](std::size_t lane) {
        if (unanswered_[lane].empty()) {
            throw Violation(Violation::Kind::Protocol,
                            "raises rd_rvalid[" + std::to_string(lane) + "] with no read outstanding on that lane");
        }
        const Request& request = *unanswered_[lane].front();
        unanswered_[lane].pop_front();
        const std::uint8_t* actual = read_data_.data() + lane * word_ + request.address % word_;
        if (request.data != nullptr) {
            std::memcpy(request.data, actual, request.bytes);
        }
        if (request.data != nullptr && !expected_.empty()) {
            compare(request, actual);
        }
    });
    return static_cast<std::size_t>(__builtin_popcountll(answered));
}

Cycle MemoryRig::pass(Cycle start) {
    module_.reset_once();
    const Cycle began = cycle_ = std::max(cycle_, start);
    Cycle held_until = began;
    Cycle moved = began;
    std::uint32_t group = 0;
    const auto waiting_group = [](const Lanes& lanes) {
        return lanes.next == lanes.requests.size() ? UINT32_MAX : lanes.requests[lanes.next].group;
    };
    // A read has two steps: its request and its answer.
    for (std::size_t steps = 2 * reads_.requests.size() + writes_.requests.size(); steps != 0; ++cycle_) {
        if ((reads_.offering | writes_.offering) == 0) {
            group = std::min(waiting_group(reads_), waiting_group(writes_));
        }
        offer(reads_, group);
        offer(writes_, group);
        module_.settle(cycle_);
        const std::size_t answers = take_answers();
        const std::size_t accepted = take_accepted(reads_) + take_accepted(writes_);
        module_.rise();
        steps -= answers + accepted;
        // The first cycle of a read's latency is in the unit's own.
        held_until = accepted != 0 ? cycle_ + 1 : answers != 0 ? cycle_ : held_until;
        moved = answers + accepted != 0 ? cycle_ : moved;
        if (cycle_ - moved >= timeout_) {
            throw Violation(Violation::Kind::Hang,
                            "hangs: no lane has moved for " + std::to_string(timeout_) + " cycles");
        }
    }
    for (Lanes* lanes : {&reads_, &writes_}) {
        lanes->valid.set(0);
        lanes->requests.clear();
        lanes->next = 0;
    }
    groups_ = 0;
    module_.pause();
    return held_until - began;
}

}  // namespace ascsim::cosim
