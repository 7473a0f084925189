#include "platforms/device/pinned_memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <boost/container_hash/hash.hpp>
#include <string_view>

namespace ascsim {
namespace {

constexpr int kOpen = PROT_READ | PROT_WRITE;

std::uint64_t page_bytes() { return static_cast<std::uint64_t>(getpagesize()); }
char* pointer_to(std::uint64_t address) { return reinterpret_cast<char*>(address); }

std::size_t hash_of(const isa::Region& region) {
    std::size_t hash = 0;
    region.for_each_run([&](isa::Interval run) {
        boost::hash_combine(hash, std::hash<std::string_view>()({pointer_to(run.begin), run.end - run.begin}));
    });
    return hash;
}

}  // namespace

void* PinnedMemory::allocate(std::uint64_t bytes) {
    void* block = mmap(nullptr, bytes, kOpen, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED) {
        return nullptr;
    }
    blocks_[reinterpret_cast<std::uintptr_t>(block)] = reinterpret_cast<std::uintptr_t>(block) + bytes;
    return block;
}

std::optional<isa::Interval> PinnedMemory::free(const void* pointer) {
    const auto node = blocks_.extract(reinterpret_cast<std::uintptr_t>(pointer));
    if (node.empty()) {
        return std::nullopt;
    }
    const isa::Interval block{node.key(), node.mapped()};
    settle([&](const Copy& copy) { return copy.region.hull().overlaps(block); });
    return block;
}

void PinnedMemory::release(isa::Interval bytes) { munmap(pointer_to(bytes.begin), bytes.end - bytes.begin); }

std::optional<isa::Interval> PinnedMemory::containing(const void* pointer) const {
    const auto address = reinterpret_cast<std::uintptr_t>(pointer);
    auto block = blocks_.upper_bound(address);
    if (block == blocks_.begin() || address >= (--block)->second) {
        return std::nullopt;
    }
    return isa::Interval{block->first, block->second};
}

void PinnedMemory::watch(const Copy& copy) {
    auto* free = std::find_if(watches_.begin(), watches_.end(), [](const Watch& known) { return !known.in_use(); });
    if (free == watches_.end()) {
        return;
    }
    const isa::Interval hull = copy.region.hull();
    if (!copy.to_host) {
        use(hull, false, [&] { free->hash = hash_of(copy.region); });
    } else if (copy.region.rank() == 0) {
        // Only pages that hold nothing else: a system call on a closed page fails, and the host may use the rest.
        const bool ends_block = hull.end == containing(pointer_to(hull.begin)).value_or(isa::Interval{}).end;
        free->begin = round_up(hull.begin, page_bytes());
        free->end = ends_block ? round_up(hull.end, page_bytes()) : hull.end / page_bytes() * page_bytes();
    }
    free->copy = copy;
    ++watched_;
    protect(hull, PROT_NONE);
}

// Applies to the watched pages of every destination that meets these bytes.
void PinnedMemory::protect(isa::Interval bytes, int protection) {
    for (Watch& watch : watches_) {
        const isa::Interval pages{watch.begin, watch.end};
        if (!pages.empty() && pages.overlaps(bytes) && !watch.touched) {
            mprotect(pointer_to(pages.begin), pages.end - pages.begin, protection);
        }
    }
}

void PinnedMemory::use(isa::Interval bytes, bool writes, const std::function<void()>& work) {
    if (watched_ == 0) {
        work();
        return;
    }
    std::vector<Watch*> sources;
    isa::Interval opened = bytes;
    for (Watch& watch : watches_) {
        if (writes && watch.in_use() && !watch.copy.to_host && watch.copy.region.hull().overlaps(bytes)) {
            sources.push_back(&watch);
            opened.include(watch.copy.region.hull());
        }
    }
    protect(opened, kOpen);
    for (Watch* watch : sources) {
        verify(*watch);
    }
    work();
    for (Watch* watch : sources) {
        watch->hash = hash_of(watch->copy.region);
    }
    protect(opened, PROT_NONE);
}

void PinnedMemory::verify(Watch& watch) {
    if (hash_of(watch.copy.region) != watch.hash) {
        report(watch.copy);
    }
}

void PinnedMemory::report(const Copy& copy) {
    faults_.report({isa::Rule::Race,
                    {copy.source, 0, isa::kHost},
                    copy.to_host ? std::string("the host uses the destination of this ") + copy.call +
                                       " while the copy may still be writing it"
                                 : std::string("the host changes the source of this ") + copy.call +
                                       " while the copy may still be reading it",
                    "call aclrtSynchronizeStream on the copy's stream before the host touches that buffer"});
}

void PinnedMemory::drop(Watch& watch) {
    const isa::Interval pages{watch.begin.exchange(0), watch.end.exchange(0)};
    watch.copy = {};
    watch.touched = false;
    --watched_;
    if (!pages.empty()) {
        mprotect(pointer_to(pages.begin), pages.end - pages.begin, kOpen);
        protect(pages, PROT_NONE);
    }
}

void PinnedMemory::settle(const std::function<bool(const Copy&)>& is_over) {
    for (auto* watch = watches_.begin(); watched_ != 0 && watch != watches_.end(); ++watch) {
        if (!watch->in_use() || !(watch->touched || is_over(watch->copy))) {
            continue;
        }
        if (watch->touched) {
            report(watch->copy);
        } else if (!watch->copy.to_host) {
            use(watch->copy.region.hull(), false, [&] { verify(*watch); });
        }
        drop(*watch);
    }
}

bool PinnedMemory::absorb(const void* address) noexcept {
    const auto at = reinterpret_cast<std::uintptr_t>(address);
    bool absorbed = false;
    for (Watch& watch : watches_) {
        const isa::Interval pages{watch.begin, watch.end};
        if (pages.overlaps({at, at + 1})) {
            watch.touched = absorbed = true;
            mprotect(pointer_to(pages.begin), pages.end - pages.begin, kOpen);
        }
    }
    return absorbed;
}

}  // namespace ascsim
