// Host threads for byte work. Tasks of one chain run in order; chains run side by side.
// Only one thread may submit and wait, and it runs tasks itself while it waits.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace ascsim::execute {

class HostPool {
public:
    // `threads` counts the caller's.
    HostPool(unsigned threads, std::size_t chains);
    ~HostPool();
    HostPool(const HostPool&) = delete;
    HostPool& operator=(const HostPool&) = delete;

    // Returns how many tasks the chain has been given.
    std::uint64_t submit(std::size_t chain, std::function<void()> task);
    // Returns once the chain has finished that many.
    void wait(std::size_t chain, std::uint64_t count);

private:
    struct Chain {
        std::deque<std::function<void()>> tasks;  // a running one has left it
        std::uint64_t submitted = 0;
        std::uint64_t finished = 0;
        bool running = false;
    };

    void work();
    void run_one(std::unique_lock<std::mutex>& lock, std::deque<std::size_t>::iterator entry);

    const unsigned threads_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<Chain> chains_;
    std::deque<std::size_t> ready_;  // chains that have a task and are not running
    std::vector<std::thread> workers_;
    bool closing_ = false;
};

}  // namespace ascsim::execute
