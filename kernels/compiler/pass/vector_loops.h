// The loops of vector functions. Hardware runs those that count up from zero, and steps their addresses itself.
#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/Analysis/LoopInfo.h>

#include <vector>

namespace ascsim::pass {

class VectorLoops {
public:
    explicit VectorLoops(const llvm::LoopInfo& loops);

    // Whether the loop's hardware does this, so that it is no scalar work.
    bool takes_over(const llvm::Instruction& instruction) const { return free_.contains(&instruction); }
    // Makes each start and each turn known in ascsim_loop_marks.
    void mark() const;

private:
    std::vector<llvm::BasicBlock*> headers_;
    std::vector<llvm::BasicBlock*> entries_;
    llvm::DenseSet<const llvm::Instruction*> free_;
};

}  // namespace ascsim::pass
