// An integer division by zero does not stop the device, so it is a fault only if its result is used. So is an integer
// that is loaded from the padding behind an allocation.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Instructions.h>

#include "kernels/compiler/pass/sites.h"

namespace ascsim::pass {

// Each value that is computed from either gets a shadow: the site that left it undefined, or null.
class Quotients {
public:
    // Finds those values, and changes nothing yet.
    Quotients(llvm::Function& function, Sites& sites);

    // Whether this load may read a quotient back from the function's own frame.
    bool may_read_back(const llvm::LoadInst& load) const;
    void follow();

private:
    llvm::Value* shadow_of(llvm::Value* value) const;
    void compute_shadow(llvm::Instruction& instruction);
    void check_use(llvm::Instruction& user);

    llvm::Function& function_;
    Sites& sites_;
    llvm::DenseMap<const llvm::Value*, llvm::Value*> shadows_;
    std::vector<std::pair<const llvm::Value*, std::int64_t>> frame_places_;
    std::vector<llvm::Instruction*> order_;  // of the function as it was, definitions first
};

}  // namespace ascsim::pass
