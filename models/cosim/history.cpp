#include "models/cosim/history.h"

#include <utility>

#include "models/spec/text.h"

namespace ascsim::cosim {
namespace {

// move(bytes, count) reads or writes each part of the record in turn. A reader sizes each container as it goes.
template <typename Move>
void move_record(capi::Record& record, Move move) {
    const auto move_size = [&](auto& container) {
        std::size_t size = container.size();
        move(&size, sizeof size);
        container.resize(size);
    };
    move(record.command.data(), record.command.size());
    move_size(record.origin);
    move(record.origin.data(), record.origin.size());
    for (std::vector<capi::Segment>* segments : {&record.inputs, &record.outputs}) {
        move_size(*segments);
        for (capi::Segment& segment : *segments) {
            move(&segment.space, sizeof segment.space);
            move(&segment.address, sizeof segment.address);
            move_size(segment.bytes);
            move(segment.bytes.data(), segment.bytes.size());
        }
    }
}

void require(bool holds) {
    if (!holds) {
        throw UsageError("cannot keep the RTL's commands in a temporary file; make room in /tmp");
    }
}

}  // namespace

void History::add(std::uint32_t instance, capi::Record record) {
    if (!file_) {
        file_.reset(std::tmpfile());
    }
    require(file_ && (!std::exchange(has_read_, false) || std::fseek(file_.get(), end_, SEEK_SET) == 0));
    entries_[instance].push_back(end_);
    move_record(record, [&](const void* bytes, std::size_t count) {
        require(std::fwrite(bytes, 1, count, file_.get()) == count);
        end_ += static_cast<Entry>(count);
    });
}

capi::Record History::read(Entry entry) {
    has_read_ = true;
    require(std::fseek(file_.get(), entry, SEEK_SET) == 0);
    capi::Record record;
    move_record(record,
                [&](void* bytes, std::size_t count) { require(std::fread(bytes, 1, count, file_.get()) == count); });
    return record;
}

}  // namespace ascsim::cosim
