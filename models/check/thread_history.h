// For each element of memory, which SIMT threads have touched it. A page has cells as narrow as its narrowest access,
// and a plane of them for each kind of access that it has seen.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

namespace ascsim::check {

class ThreadHistory {
public:
    using Cell = std::uint32_t;  // 0: untouched
    static constexpr unsigned kPlanes = 7;
    static constexpr std::uint64_t kPageBytes = 16384;

    struct Page {
        unsigned shift = 0;   // a cell stands for 2^shift bytes
        unsigned in_use = 0;  // a bit per plane
        std::array<std::unique_ptr<Cell[]>, kPlanes> planes;
    };

    // The page of this address, with cells of at most 2^shift bytes.
    Page& page_at(std::uint64_t address, unsigned shift) {
        const std::uint64_t number = address / kPageBytes;
        if (number >= pages_.size()) {
            pages_.resize(number + 1);
        }
        std::unique_ptr<Page>& page = pages_[number];
        if (!page) {
            page = std::make_unique<Page>(Page{shift});
        } else if (page->shift > shift) {
            narrow(*page, shift);
        }
        return *page;
    }

    // visit(const Cell&) for the first cell of the address in each plane that exists.
    template <typename Visit>
    void for_each_cell(std::uint64_t address, Visit&& visit) const {
        const std::uint64_t number = address / kPageBytes;
        if (const Page* page = number < pages_.size() ? pages_[number].get() : nullptr) {
            for (unsigned planes = page->in_use; planes != 0; planes &= planes - 1) {
                visit(page->planes[__builtin_ctz(planes)][address % kPageBytes >> page->shift]);
            }
        }
    }

    Cell* plane(Page& page, unsigned index) {
        if (!page.planes[index]) {
            page.planes[index] = make_plane(page.shift);
            page.in_use |= 1U << index;
        }
        return page.planes[index].get();
    }

    std::uint64_t bytes() const { return bytes_; }

private:
    std::unique_ptr<Cell[]> make_plane(unsigned shift) {
        bytes_ += sizeof(Cell) * (kPageBytes >> shift);
        return std::make_unique<Cell[]>(kPageBytes >> shift);
    }

    void narrow(Page& page, unsigned shift) {
        for (std::unique_ptr<Cell[]>& cells : page.planes) {
            if (cells) {
                std::unique_ptr<Cell[]> finer = make_plane(shift);
                for (std::uint64_t i = 0; i < kPageBytes >> shift; ++i) {
                    finer[i] = cells[i >> (page.shift - shift)];
                }
                cells = std::move(finer);
            }
        }
        page.shift = shift;
    }

    std::vector<std::unique_ptr<Page>> pages_;
    std::uint64_t bytes_ = 0;
};

}  // namespace ascsim::check
