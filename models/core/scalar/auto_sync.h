// Decides where the vendor's compiler would insert synchronisation (--cce-auto-sync): between dependent vector
// instructions, and between the scalar unit and V, MTE2 or MTE3. It sees tensors, never raw pointers. Plain C++.
#pragma once

#include <array>
#include <vector>

#include "models/isa/ticket.h"

namespace ascsim::core {

class AutoSync {
public:
    struct Needs {
        bool barrier = false;         // on V
        std::uint8_t flags_from = 0;  // a bit per pipe that the instruction must wait for
    };

    explicit AutoSync(bool vector_is_ordered) : vector_is_ordered_(vector_is_ordered) {}

    // Call for every data instruction in program order; it is then taken that what it needs was inserted.
    Needs visit(const isa::Ticket& ticket);
    void pass_vector_barrier() { since_barrier_.clear(); }
    void reset();

private:
    // Hulls, as coarse as a static analysis would make them.
    class Ranges {
    public:
        void add(isa::Interval range);
        bool overlaps(isa::Interval range) const;
        void clear() { ranges_.clear(); }
        bool empty() const { return ranges_.empty(); }

    private:
        std::vector<isa::Interval> ranges_;
    };
    struct Pending {
        Ranges reads;
        Ranges writes;

        void clear() {
            reads.clear();
            writes.clear();
        }
        // Leaves out accesses that have one of the `ignored` flags.
        void add(const isa::Ticket& ticket, std::uint8_t ignored = 0);
        // If the instruction depends on something here, forgets everything and says so.
        bool settle(const isa::Ticket& ticket);
    };

    const bool vector_is_ordered_;
    Pending since_barrier_;
    std::array<Pending, kPipes> unseen_by_scalar_;
    std::array<Pending, kPipes> scalar_unseen_by_;
};

}  // namespace ascsim::core
