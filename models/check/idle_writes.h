// Whether a copy into a shared memory changes nothing. Its bytes may be put off, and only a race needs the answer, so
// that is fetched when it is asked for.
#pragma once

#include <deque>

#include "models/isa/moves.h"
#include "models/isa/observer.h"

namespace ascsim::check {

class IdleWrites {
    struct Answer {
        const isa::Memories* memories = nullptr;  // that have yet to give it
        bool idle = false;
    };

public:
    class Verdict {
    public:
        Verdict() = default;
        explicit Verdict(const Answer& answer) : answer_(&answer) {}

        bool is_idle() const {
            if (answer_ != nullptr && answer_->memories != nullptr) {
                answer_->memories->look_at(Space::GM);
            }
            return answer_ != nullptr && answer_->idle;
        }

    private:
        const Answer* answer_ = nullptr;
    };

    // Both are for a copy of one move that is about to happen. This one is for a copy to GM that is put off, and whose
    // verdict nobody asks for before it has finished.
    Verdict judge_later(const isa::Memories& memories) {
        Answer& answer = answers_.emplace_back(Answer{&memories});
        memories.compare_later(answer.idle);
        return Verdict(answer);
    }
    static Verdict judge(const isa::Ticket& copy, const isa::Memories& memories) {
        static constexpr Answer kIdle{nullptr, true};
        const auto base_of = [&](Space space) { return memories.look_at(space); };
        return isa::changes_nothing(isa::locate(copy.description.moves[0], copy.instruction, base_of)) ? Verdict(kIdle)
                                                                                                       : Verdict();
    }

    // Ends all verdicts.
    void forget() {
        if (!answers_.empty()) {
            answers_.back().memories->look_at(Space::GM);
            answers_.clear();
        }
    }

private:
    std::deque<Answer> answers_;
};

}  // namespace ascsim::check
