// Global memory as an AXI4 subordinate, with the rules that a manager must keep.
#include <algorithm>
#include <array>
#include <deque>
#include <optional>

#include "models/cosim/port.h"
#include "models/spec/text.h"

namespace ascsim::cosim {
namespace {

using Need = Module::Need;

constexpr unsigned kMaxDataBits = 1024;
constexpr std::size_t kMaxOutstanding = 64;
constexpr std::size_t kMaxBeats = 256;
constexpr std::uint64_t kOkay = 0, kSubordinateError = 2;

[[noreturn]] void broken(const std::string& rule) {
    throw Violation(Violation::Kind::Protocol, "breaks AXI4: " + rule);
}

struct Burst {
    enum Type : std::uint8_t { kFixed, kIncrementing, kWrapping };

    std::uint64_t id, address, beats, beat_bytes, type;

    // The bytes that a beat may carry.
    capi::Extent extent(std::uint64_t beat) const {
        if (type == kFixed || beat == 0) {
            return {Space::GM, address, beat_bytes - (address & (beat_bytes - 1))};
        }
        const std::uint64_t onward = (address & ~(beat_bytes - 1)) + beat * beat_bytes;
        const std::uint64_t window = type == kWrapping ? beats * beat_bytes - 1 : ~std::uint64_t{0};
        return {Space::GM, (address & ~window) | (onward & window), beat_bytes};
    }
    std::string text() const {
        return "the burst of " + std::to_string(beats) + " x " + std::to_string(beat_bytes) + " bytes at " +
               hex(address);
    }
};

// The response to give next, or none. Responses with one ID keep their order.
template <typename Response>
std::optional<std::size_t> next_response(const std::deque<Response>& waiting, Cycle cycle, BackPressure& pressure) {
    if (waiting.empty()) {
        return std::nullopt;
    }
    const std::uint64_t id = waiting[pressure.choose(waiting.size())].burst.id;
    const auto oldest =
        std::find_if(waiting.begin(), waiting.end(), [&](const Response& each) { return each.burst.id == id; });
    return oldest->due <= cycle && !pressure.stalls() ? std::optional<std::size_t>(oldest - waiting.begin())
                                                      : std::nullopt;
}

// An error changes no data, so that the kernel can go on.
void drive_status(const Pin& status, BackPressure& pressure, Port& port) {
    const bool fails = pressure.fails();
    status.set(fails ? kSubordinateError : kOkay);
    port.answered_with_error = port.answered_with_error || fails;
}

// The AW or the AR channel.
class AddressChannel : public Channel {
public:
    AddressChannel(Module& module, const std::string& prefix)
        : Channel(module, prefix),
          id_(carry(module.output(prefix + "id", 1, 64, Need::Optional))),
          address_(carry(module.output(prefix + "addr", 12, 64))),
          length_(carry(module.output(prefix + "len", 8, 8))),
          size_(carry(module.output(prefix + "size", 3, 3))),
          type_(carry(module.output(prefix + "burst", 2, 2))) {}

    // The pin that returns the ID, if the manager uses IDs.
    Pin echo(Module& module, const std::string& name) const {
        return id_.present() ? module.input(name, id_.bits(), id_.bits()) : Pin();
    }

    Burst burst(unsigned bus_bytes) const {
        const Burst burst{id_.value(), address_.value(), length_.value() + 1, std::uint64_t{1} << size_.value(),
                          type_.value()};
        if (burst.beat_bytes > bus_bytes) {
            broken(burst.text() + " has beats wider than the bus");
        }
        if (burst.type > Burst::kWrapping) {
            broken(burst.text() + " has the reserved type 3");
        }
        if (burst.type != Burst::kIncrementing && burst.beats > 16) {
            broken(burst.text() + " is not INCR, but has more than 16 beats");
        }
        if (burst.type == Burst::kWrapping &&
            (burst.beats == 1 || (burst.beats & (burst.beats - 1)) != 0 || burst.address % burst.beat_bytes != 0)) {
            broken(burst.text() + " is WRAP, so it must be aligned and have 2, 4, 8 or 16 beats");
        }
        if (burst.extent(burst.beats - 1).address / kAxiPageBytes != burst.address / kAxiPageBytes) {
            broken(burst.text() + " crosses a 4 KiB boundary");
        }
        return burst;
    }

private:
    const Pin id_, address_, length_, size_, type_;
};

// The bytes of one burst. Those that touch go to memory as one transaction.
class Runs {
public:
    std::uint8_t* append(const capi::Extent& place) {
        if (!places_.empty() && places_.back().end() == place.address) {
            places_.back().bytes += place.bytes;
        } else {
            places_.push_back(place);
        }
        size_ += place.bytes;
        return &bytes_[size_ - place.bytes];
    }
    Cycle transfer(bool writes, Memories& memories, Cycle cycle) {
        Cycle done = cycle;
        std::uint8_t* data = bytes_.data();
        for (const capi::Extent& place : places_) {
            done = std::max(done, memories.transfer(writes, place, data, cycle));
            data += place.bytes;
        }
        return done;
    }
    const std::vector<capi::Extent>& places() const { return places_; }
    const std::uint8_t* data() const { return bytes_.data(); }
    void clear() {
        places_.clear();
        size_ = 0;
    }

private:
    std::vector<capi::Extent> places_;
    std::array<std::uint8_t, kAxiPageBytes> bytes_{};  // no legal burst carries more
    std::size_t size_ = 0;
};

class WritePort : public Port {
public:
    WritePort(Module& module, const std::string& prefix, Need status)
        : Port(prefix + "aw", Space::GM, true),
          aw_(module, prefix + "aw"),
          w_(module, prefix + "w"),
          data_(w_.carry(module.bus(prefix + "wdata", true, kMaxDataBits))),
          strobe_(w_.carry(module.output(prefix + "wstrb", data_.bytes(), data_.bytes()))),
          last_(w_.carry(module.output(prefix + "wlast"))),
          b_valid_(module.input(prefix + "bvalid")),
          b_ready_(module.output(prefix + "bready")),
          b_id_(aw_.echo(module, prefix + "bid")),
          b_status_(module.input(prefix + "bresp", 2, 2, status)) {}

    void drive(Cycle cycle, BackPressure& pressure) override {
        aw_.accept(outstanding_ < kMaxOutstanding && !pressure.stalls());
        w_.accept((early_.empty() || early_.size() < kMaxBeats) && !pressure.stalls());
        if (!responding_ && (responding_ = next_response(responses_, cycle, pressure))) {
            b_id_.set(responses_[*responding_].burst.id);
            drive_status(b_status_, pressure, *this);
        }
        b_valid_.drive(responding_.has_value());
    }

    Activity sample(Cycle cycle, Memories& memories) override {
        Activity activity = !responses_.empty() && !responding_ ? Activity::Waiting : Activity::None;
        if (responding_ && b_ready_.high()) {
            responses_.erase(responses_.begin() + static_cast<long>(*responding_));
            responding_.reset();
            --outstanding_;
            activity = Activity::Transfer;
        }
        if (aw_.sample()) {
            bursts_.push_back(aw_.burst(data_.bytes()));
            ++outstanding_;
            for (; !early_.empty() && !bursts_.empty(); early_.pop_front()) {
                const Beat& beat = early_.front();
                take(beat.data.data(), beat.strobe.data(), beat.last, cycle, memories);
            }
            activity = Activity::Transfer;
        }
        if (w_.sample()) {
            if (bursts_.empty()) {
                Beat& beat = early_.emplace_back(Beat{{}, {}, last_.high()});
                std::memcpy(beat.data.data(), data_.data(), data_.bytes());
                std::memcpy(beat.strobe.data(), strobe_.data(), strobe_.bytes());
            } else {
                take(data_.data(), strobe_.data(), last_.high(), cycle, memories);
            }
            activity = Activity::Transfer;
        }
        return activity;
    }

    bool quiet() const override { return outstanding_ == 0 && early_.empty() && !aw_.waiting() && !w_.waiting(); }

    bool awaits_response(const isa::Region& bytes) const override {
        const auto touch = [&](const std::vector<capi::Extent>& places) {
            return std::any_of(places.begin(), places.end(), [&](const capi::Extent& place) {
                return isa::find_overlap(bytes, {place.address, place.bytes}).has_value();
            });
        };
        return touch(runs_.places()) || std::any_of(responses_.begin(), responses_.end(),
                                                    [&](const Response& response) { return touch(response.places); });
    }

private:
    struct Beat {
        std::array<std::uint8_t, kMaxDataBits / 8> data;
        std::array<std::uint8_t, kMaxDataBits / 64> strobe;
        bool last;
    };
    struct Response {
        Burst burst;
        Cycle due;
        std::vector<capi::Extent> places;
    };

    void take(const std::uint8_t* data, const std::uint8_t* strobe, bool last, Cycle cycle, Memories& memories) {
        const Burst& burst = bursts_.front();
        const capi::Extent allowed = burst.extent(beat_++);
        const auto which = [&] { return " on beat " + std::to_string(beat_) + " of " + burst.text(); };
        if (last != (beat_ == burst.beats)) {
            broken(last_.name() + std::string(last ? " is high" : " is low") + which());
        }
        const std::uint64_t word = allowed.address & ~std::uint64_t{data_.bytes() - 1};
        for_each_strobed(strobe, data_.bytes(), [&](unsigned first, unsigned count) {
            const capi::Extent place{Space::GM, word + first, count};
            if (place.address < allowed.address || place.end() > allowed.end()) {
                broken(strobe_.name() + std::string(" enables bytes outside the addressed lanes") + which());
            }
            memories.observe_write(place, data + first);
            std::memcpy(runs_.append(place), data + first, count);
        });
        if (last) {
            responses_.push_back({burst, runs_.transfer(true, memories, cycle), runs_.places()});
            runs_.clear();
            bursts_.pop_front();
            beat_ = 0;
        }
    }

    AddressChannel aw_;
    Channel w_;
    const Pin data_, strobe_, last_, b_valid_, b_ready_, b_id_, b_status_;
    std::deque<Burst> bursts_;
    std::deque<Beat> early_;  // data may come before its address
    std::deque<Response> responses_;
    Runs runs_;
    std::size_t outstanding_ = 0;  // bursts without a response yet
    std::uint64_t beat_ = 0;
    std::optional<std::size_t> responding_;
};

class ReadPort : public Port {
public:
    ReadPort(Module& module, const std::string& prefix, Need status)
        : Port(prefix + "ar", Space::GM, false),
          ar_(module, prefix + "ar"),
          valid_(module.input(prefix + "rvalid")),
          ready_(module.output(prefix + "rready")),
          data_(module.bus(prefix + "rdata", false, kMaxDataBits)),
          last_(module.input(prefix + "rlast", 1, 1, Need::Optional)),
          id_(ar_.echo(module, prefix + "rid")),
          status_(module.input(prefix + "rresp", 2, 2, status)) {}

    void drive(Cycle cycle, BackPressure& pressure) override {
        ar_.accept(replies_.size() < kMaxOutstanding && !pressure.stalls());
        if (!responding_ && (responding_ = next_response(replies_, cycle, pressure))) {
            Reply& reply = replies_[*responding_];
            const capi::Extent place = reply.burst.extent(reply.beats_sent++);
            std::memset(data_.data(), 0, data_.bytes());
            std::memcpy(data_.data() + place.address % data_.bytes(), reply.runs.data() + reply.bytes_sent,
                        place.bytes);
            reply.bytes_sent += place.bytes;
            last_.set(reply.beats_sent == reply.burst.beats ? 1 : 0);
            id_.set(reply.burst.id);
            drive_status(status_, pressure, *this);
        }
        valid_.drive(responding_.has_value());
    }

    Activity sample(Cycle cycle, Memories& memories) override {
        Activity activity = !replies_.empty() && !responding_ ? Activity::Waiting : Activity::None;
        if (responding_ && ready_.high()) {
            const auto reply = replies_.begin() + static_cast<long>(*responding_);
            if (reply->beats_sent == reply->burst.beats) {
                replies_.erase(reply);
            }
            responding_.reset();
            activity = Activity::Transfer;
        }
        if (ar_.sample()) {
            Reply& reply = replies_.emplace_back(Reply{ar_.burst(data_.bytes())});
            for (std::uint64_t beat = 0; beat < reply.burst.beats; ++beat) {
                reply.runs.append(reply.burst.extent(beat));
            }
            reply.due = reply.runs.transfer(false, memories, cycle);
            activity = Activity::Transfer;
        }
        return activity;
    }

    bool quiet() const override { return replies_.empty() && !ar_.waiting(); }

private:
    struct Reply {
        Burst burst;
        Runs runs;
        Cycle due = 0;
        std::uint64_t beats_sent = 0;
        std::uint64_t bytes_sent = 0;
    };

    AddressChannel ar_;
    const Pin valid_, ready_, data_, last_, id_, status_;
    std::deque<Reply> replies_;
    std::optional<std::size_t> responding_;
};

}  // namespace

void add_axi_ports(Module& module, Ports& ports, bool needs_resp) {
    const Need status = needs_resp ? Need::Required : Need::Optional;
    for (const std::string& prefix : module.prefixes_of("awvalid")) {
        ports.push_back(std::make_unique<WritePort>(module, prefix, status));
    }
    for (const std::string& prefix : module.prefixes_of("arvalid")) {
        ports.push_back(std::make_unique<ReadPort>(module, prefix, status));
    }
}

}  // namespace ascsim::cosim
