#include "models/execute/host_pool.h"

#include <algorithm>
#include <csignal>

namespace ascsim::execute {

HostPool::HostPool(unsigned threads, std::size_t chains) : threads_(threads), chains_(chains) {}

HostPool::~HostPool() {
    {
        const std::lock_guard lock(mutex_);
        closing_ = true;
    }
    changed_.notify_all();
    for (std::thread& worker : workers_) {
        worker.join();
    }
}

std::uint64_t HostPool::submit(std::size_t chain, std::function<void()> task) {
    const std::lock_guard lock(mutex_);
    Chain& target = chains_[chain];
    if (target.tasks.empty() && !target.running) {
        ready_.push_back(chain);
    }
    target.tasks.push_back(std::move(task));
    // Threads start only when there is work for them, so small runs pay nothing.
    if (workers_.size() + 1 < threads_ && ready_.size() > workers_.size()) {
        workers_.emplace_back(&HostPool::work, this);
    }
    changed_.notify_one();
    return ++target.submitted;
}

void HostPool::run_one(std::unique_lock<std::mutex>& lock, std::deque<std::size_t>::iterator entry) {
    const std::size_t index = *entry;
    ready_.erase(entry);
    Chain& chain = chains_[index];
    const std::function<void()> task = std::move(chain.tasks.front());
    chain.tasks.pop_front();
    chain.running = true;
    lock.unlock();
    task();
    lock.lock();
    chain.running = false;
    ++chain.finished;
    // First in line, while its results are still in the host's cache.
    if (!chain.tasks.empty()) {
        ready_.push_front(index);
    }
    changed_.notify_all();
}

void HostPool::work() {
    // Ctrl-C belongs to the simulation's thread.
    sigset_t stops;
    sigemptyset(&stops);
    for (const int stop : {SIGINT, SIGTERM, SIGHUP}) {
        sigaddset(&stops, stop);
    }
    pthread_sigmask(SIG_BLOCK, &stops, nullptr);
    for (std::unique_lock lock(mutex_);;) {
        changed_.wait(lock, [&] { return closing_ || !ready_.empty(); });
        if (ready_.empty()) {
            return;
        }
        run_one(lock, ready_.begin());
    }
}

void HostPool::wait(std::size_t chain, std::uint64_t count) {
    for (std::unique_lock lock(mutex_); chains_[chain].finished < count;) {
        if (ready_.empty()) {
            changed_.wait(lock);
        } else {
            const auto own = std::find(ready_.begin(), ready_.end(), chain);
            run_one(lock, own != ready_.end() ? own : ready_.begin());
        }
    }
}

}  // namespace ascsim::execute
