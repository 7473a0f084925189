#include "models/memory/approximately_timed_adapter.h"

#include <utility>

#include "models/spec/text.h"

namespace ascsim::memory {
namespace {

using sc_core::sc_time;
using sc_core::sc_time_stamp;

const std::shared_ptr<Answer>& with_another_part(std::shared_ptr<Answer>& answer) {
    if (!answer) {
        answer = std::make_shared<Answer>();
    }
    answer->expect_part();
    return answer;
}

}  // namespace

ApproximatelyTimedBridge::ApproximatelyTimedBridge(const sc_core::sc_module_name& name, const ChipSpec& spec,
                                                   const Config& config)
    : BaseProtocolBridge(name, spec, {config.base, config.max_bytes}),
      min_bytes_(config.min_bytes),
      line_bytes_(spec.l2.line_bytes),
      initiator_("initiator", [this]() -> tlm::tlm_fw_transport_if<>& { return target(); }) {
    if (min_bytes_ == 0 || config.max_bytes % min_bytes_ != 0 || config.base % min_bytes_ != 0) {
        throw UsageError(std::string(this->name()) + ": min_bytes is " + std::to_string(min_bytes_) +
                         "; give a divisor of both max_bytes, " + std::to_string(config.max_bytes) + ", and base, " +
                         hex(config.base));
    }
    SC_THREAD(send_runs);
}

void ApproximatelyTimedBridge::b_transport(tlm::tlm_generic_payload& payload, sc_time& delay) {
    Burst::Request& request = burst_of(payload).request;
    if (request.is<Watch>()) {
        BaseProtocolBridge::b_transport(payload, delay);
        return;
    }
    const Message message = std::exchange(request.message, Untimed{});
    BaseProtocolBridge::b_transport(payload, delay);
    request.message = message;
    if (!payload.is_response_ok()) {
        return;
    }

    // An Answer of its own, if the initiator cannot take a late one.
    std::shared_ptr<Answer> awaited;
    auto* late = payload.get_extension<LateAnswer>();
    std::shared_ptr<Answer>& answer = late != nullptr ? late->answer : awaited;
    if (!request.is<Untimed>()) {
        enqueue(request, payload.is_write(), sc_time_stamp() + delay, answer);
    } else if (payload.is_read()) {
        join_fills(request, answer);
    }
    if (awaited) {
        const sc_time arrival = sc_time_stamp() + delay;
        sc_core::sc_event complete;
        awaited->on_complete = [&complete] { complete.notify(); };
        wait(complete);
        payload.set_response_status(awaited->status());
        delay = std::max(arrival, sc_time_stamp()) - sc_time_stamp();
    }
}

void ApproximatelyTimedBridge::enqueue(const Burst::Request& request, bool writes, const sc_time& arrival,
                                       std::shared_ptr<Answer>& answer) {
    isa::Interval last;
    request.for_each_run([&](isa::Interval bytes) {
        // L2's last line may reach beyond GM, and the run before may have been widened into this one.
        bytes = {bytes.begin / min_bytes_ * min_bytes_, std::min(round_up(bytes.end, min_bytes_), gm_bytes())};
        bytes.begin = bytes.begin >= last.begin ? std::max(bytes.begin, last.end) : bytes.begin;
        if (bytes.empty()) {
            return;
        }
        last = bytes;
        auto run = std::make_shared<Run>(
            Run{bytes, writes, bytes.end - bytes.begin, tlm::TLM_OK_RESPONSE, {with_another_part(answer)}});
        if (!writes && request.is<Lines>()) {
            for (std::uint64_t line = ceil_div(bytes.begin, line_bytes_); line < bytes.end / line_bytes_; ++line) {
                fills_[line] = run.get();
            }
        }
        unsent_.emplace(arrival, std::move(run));
    });
    enqueued_.notify(sc_core::SC_ZERO_TIME);
}

// L2 has a line's tag from the moment that it asks for the line. The bytes of a hit are not there before the fill is.
void ApproximatelyTimedBridge::join_fills(const Burst::Request& request, std::shared_ptr<Answer>& answer) {
    request.for_each_run([&](isa::Interval bytes) {
        for (auto fill = fills_.lower_bound(bytes.begin / line_bytes_);
             fill != fills_.end() && fill->first * line_bytes_ < bytes.end; ++fill) {
            if (auto& answers = fill->second->answers; answers.back() != answer) {
                answers.push_back(with_another_part(answer));
            }
        }
    });
}

void ApproximatelyTimedBridge::send_runs() {
    for (;;) {
        if (unsent_.empty()) {
            wait(enqueued_);
        } else if (unsent_.begin()->first > sc_time_stamp()) {
            wait(unsent_.begin()->first - sc_time_stamp(), enqueued_);
        } else {
            send_run(unsent_.extract(unsent_.begin()).mapped());
        }
    }
}

// A write carries the bytes that are already there, so these may not change until it is answered.
void ApproximatelyTimedBridge::send_run(const std::shared_ptr<Run>& run) {
    std::vector<std::uint8_t>& old = old_bytes_.scratch;
    if (run->writes) {
        begin_write(run->bytes);
    }
    for (isa::Interval piece = run->bytes; piece.begin < run->bytes.end; piece.begin = piece.end) {
        piece = first_piece({piece.begin, run->bytes.end});
        const auto length = static_cast<unsigned>(piece.end - piece.begin);
        const auto done = [this, run, length](tlm::tlm_response_status status) {
            run->status = run->status == tlm::TLM_OK_RESPONSE ? status : run->status;
            run->unanswered -= length;
            if (run->unanswered == 0) {
                conclude(*run);
            }
        };
        old.resize(length);
        const auto status = run->writes ? send(old_bytes_, false, false, piece, old.data()) : tlm::TLM_OK_RESPONSE;
        if (status == tlm::TLM_OK_RESPONSE) {
            initiator_.request(address_of(piece), length, run->writes ? old.data() : nullptr, done);
        } else {
            done(status);
        }
    }
}

void ApproximatelyTimedBridge::conclude(const Run& run) {
    if (run.writes) {
        end_write(run.bytes);
    }
    for (auto fill = fills_.lower_bound(run.bytes.begin / line_bytes_);
         fill != fills_.end() && fill->first * line_bytes_ < run.bytes.end;) {
        fill = fill->second == &run ? fills_.erase(fill) : std::next(fill);
    }
    for (const std::shared_ptr<Answer>& answer : run.answers) {
        answer->give_part(run.status);
    }
}

}  // namespace ascsim::memory
