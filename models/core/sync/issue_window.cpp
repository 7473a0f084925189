#include "models/core/sync/issue_window.h"

namespace ascsim::core {

// A unit that has run ahead sleeps on until its own time, and then finds room for many.
inline void IssueWindow::resume() {
    if (cycle() > clock_.now()) {
        resumed_.notify(clock_.sleep_to(cycle(), rank_));
    } else {
        resumed_.notify();
    }
}

void IssueWindow::accept(Cycle cycle) {
    time_ = std::max(time_, static_cast<double>(cycle));
    can_go_on_ = !held_.empty();
    if (!can_go_on_) {
        resume();
    }
}

void IssueWindow::request_held() {
    can_go_on_ = false;
    while (!held_.empty()) {
        Held& next = held_.front();
        held_.drop_front();
        time_ += next.cycles_before;
        if (!sender_.request(next.entry, cycle())) {
            return;
        }
    }
    resume();
}

}  // namespace ascsim::core
