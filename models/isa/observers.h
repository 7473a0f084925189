// The analysis port, which passes each event on to the observers that follow it.
#pragma once

#include <array>
#include <vector>

#include "models/isa/observer.h"

namespace ascsim::isa {

// The events that come with every instruction or transaction. An observer can be spared those that it ignores.
enum class Topic : std::uint8_t {
    Issued,
    Requested,
    Blocked,
    Started,
    Executing,
    Finished,
    Sync,
    Buffers,
    Gm,
    Banks,
    Rest
};

template <auto kEvent>
inline constexpr Topic kTopicOf = Topic::Rest;
template <>
inline constexpr Topic kTopicOf<&Observer::issued> = Topic::Issued;
template <>
inline constexpr Topic kTopicOf<&Observer::requested> = Topic::Requested;
template <>
inline constexpr Topic kTopicOf<&Observer::sync_blocked> = Topic::Blocked;
template <>
inline constexpr Topic kTopicOf<&Observer::started> = Topic::Started;
template <>
inline constexpr Topic kTopicOf<&Observer::executing> = Topic::Executing;
template <>
inline constexpr Topic kTopicOf<&Observer::finished> = Topic::Finished;
template <>
inline constexpr Topic kTopicOf<&Observer::sync_released> = Topic::Sync;
template <>
inline constexpr Topic kTopicOf<&Observer::sync_passed> = Topic::Sync;
template <>
inline constexpr Topic kTopicOf<&Observer::sync_issued> = Topic::Sync;
template <>
inline constexpr Topic kTopicOf<&Observer::buffer_event> = Topic::Buffers;
template <>
inline constexpr Topic kTopicOf<&Observer::gm_traffic> = Topic::Gm;
template <>
inline constexpr Topic kTopicOf<&Observer::bank_activity> = Topic::Banks;

class Observers {
public:
    void attach(Observer& observer) {
        for (std::vector<Observer*>& followers : followers_) {
            followers.push_back(&observer);
        }
    }
    // It gets these topics, and Topic::Rest.
    void attach(Observer& observer, std::initializer_list<Topic> topics) {
        followers_[index_of(Topic::Rest)].push_back(&observer);
        for (const Topic topic : topics) {
            followers_[index_of(topic)].push_back(&observer);
        }
    }

    // With no follower, this is one comparison.
    template <auto kEvent, typename... Arguments>
    void publish(const Arguments&... arguments) const {
        for (Observer* observer : followers_[index_of(kTopicOf<kEvent>)]) {
            (observer->*kEvent)(arguments...);
        }
    }

private:
    std::array<std::vector<Observer*>, index_of(Topic::Rest) + 1> followers_;
};

}  // namespace ascsim::isa
