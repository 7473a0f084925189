#include "models/memory/scalar_cache.h"

#include <cstring>

namespace ascsim::memory {

ScalarCache::ScalarCache(const sc_core::sc_module_name& name, const ChipSpec::Scalar& spec, std::uint64_t size_bytes,
                         const Clock& clock)
    : sc_module(name), spec_(spec), capacity_(size_bytes / spec.cache_line_bytes), clock_(clock) {
    in.bind(*this);
    out.bind(*this);
}

bool ScalarCache::exchange(Line& line, bool writes, std::uint32_t core, sc_core::sc_time& delay) {
    refill_.prepare(writes, Space::GM, {line.address, line.bytes.size()}, line.bytes.data(), core);
    out->b_transport(refill_.payload, delay);
    if (!refill_.payload.is_response_ok()) {
        status_ = refill_.payload.get_response_status();
    }
    return refill_.payload.is_response_ok();
}

ScalarCache::Line* ScalarCache::fetch(std::uint64_t address, std::uint32_t core, sc_core::sc_time& delay) {
    if (const auto found = index_.find(address); found != index_.end()) {
        lines_.splice(lines_.begin(), lines_, found->second);
        return &lines_.front();
    }
    if (lines_.size() == capacity_) {
        // The eviction goes on in the background.
        sc_core::sc_time background = delay;
        if (lines_.back().dirty) {
            exchange(lines_.back(), true, core, background);
        }
        index_.erase(lines_.back().address);
        lines_.pop_back();
    }
    Line line{address, false, std::vector<std::uint8_t>(spec_.cache_line_bytes)};
    if (!exchange(line, false, core, delay)) {
        return nullptr;
    }
    delay += clock_.duration(spec_.cache_miss_cycles);
    lines_.push_front(std::move(line));
    index_[address] = lines_.begin();
    return &lines_.front();
}

void ScalarCache::flush(isa::Interval bytes, std::uint32_t core, sc_core::sc_time& delay) {
    const sc_core::sc_time start = delay;
    for (auto line = lines_.begin(); line != lines_.end();) {
        if (!bytes.overlaps({line->address, line->address + spec_.cache_line_bytes})) {
            ++line;
            continue;
        }
        if (line->dirty) {
            sc_core::sc_time written = start;
            exchange(*line, true, core, written);
            delay = std::max(delay, written);
        }
        index_.erase(line->address);
        line = lines_.erase(line);
    }
}

void ScalarCache::b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    const Burst::Request& request = burst_of(payload).request;
    const isa::Interval bytes = request.region.hull();
    status_ = tlm::TLM_OK_RESPONSE;
    if (request.is<Flush>()) {
        // As a read, it writes nothing back.
        for (Line& line : lines_) {
            line.dirty = line.dirty && (payload.is_write() || !bytes.overlaps({line.address, line.address + 1}));
        }
        flush(bytes, request.core, delay);
        payload.set_response_status(status_);
        return;
    }
    for (std::uint64_t at = bytes.begin; at < bytes.end;) {
        const std::uint64_t offset = at % spec_.cache_line_bytes;
        const std::uint64_t length = std::min(spec_.cache_line_bytes - offset, bytes.end - at);
        Line* line = fetch(at - offset, request.core, delay);
        if (line == nullptr) {
            break;
        }
        std::uint8_t* data = payload.get_data_ptr() + (at - bytes.begin);
        line->dirty = line->dirty || payload.is_write();
        std::memcpy(payload.is_write() ? &line->bytes[offset] : data, payload.is_write() ? data : &line->bytes[offset],
                    length);
        at += length;
    }
    payload.set_response_status(status_);
    delay += clock_.duration(spec_.cache_hit_cycles);
}

}  // namespace ascsim::memory
