// The limits of the device's stack. They are judged after inlining, which turns some recursion into loops.
#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "kernels/compiler/marks.h"
#include "kernels/compiler/pass/simt.h"
#include "kernels/compiler/pass/sites.h"

namespace ascsim::pass {
namespace {

constexpr std::uint64_t kFrameBytes = 32 * 1024;

// The API's objects have other sizes on silicon, and do not count.
std::uint64_t own_bytes(llvm::Type* type, const llvm::DataLayout& layout) {
    if (type->isArrayTy()) {
        return type->getArrayNumElements() * own_bytes(type->getArrayElementType(), layout);
    }
    auto* record = llvm::dyn_cast<llvm::StructType>(type);
    if (record == nullptr) {
        return layout.getTypeAllocSize(type);
    }
    const llvm::StringRef name = record->hasName() ? record->getName().split('.').second : "";
    if ((name.starts_with("AscendC::") || name.starts_with("ascsim::")) && layout.getTypeAllocSize(type) > 8) {
        return 0;
    }
    std::uint64_t bytes = 0;
    for (llvm::Type* field : record->elements()) {
        bytes += own_bytes(field, layout);
    }
    return bytes;
}

// Variables whose lives do not overlap share their bytes.
void check_frame(const llvm::Function& function, const Sites& sites) {
    std::map<const llvm::Value*, std::uint64_t> live;
    std::uint64_t bytes = 0;
    std::uint64_t peak = 0;
    const llvm::DILocation* place = nullptr;
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
        const bool is_marker = instruction.isLifetimeStartOrEnd();
        const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(is_marker ? instruction.getOperand(1) : &instruction);
        if (variable == nullptr || (!is_marker && llvm::any_of(variable->users(), [](const llvm::User* user) {
                return llvm::cast<llvm::Instruction>(user)->isLifetimeStartOrEnd();
            }))) {
            continue;
        }
        const bool ends =
            is_marker && llvm::cast<llvm::IntrinsicInst>(instruction).getIntrinsicID() == llvm::Intrinsic::lifetime_end;
        const std::uint64_t now = ends ? 0 : own_bytes(variable->getAllocatedType(), function.getDataLayout());
        bytes += now - std::exchange(live[variable], now);
        place = peak <= kFrameBytes ? sites.users_location(instruction.getDebugLoc().get()) : place;
        peak = std::max(peak, bytes);
    }
    if (peak > kFrameBytes) {
        llvm::errs() << place_of(function, place) << ": warning: the stack frame takes " << peak
                     << " B, and the device allows " << kFrameBytes << "; keep large arrays in UB\n";
    }
}

void check_recursion(const std::vector<llvm::CallGraphNode*>& cycle, const Sites& sites) {
    for (const llvm::CallGraphNode* caller : cycle) {
        for (const auto& [value, callee] : *caller) {
            const auto* call = value ? llvm::dyn_cast_or_null<llvm::Instruction>(*value) : nullptr;
            if (call != nullptr && llvm::is_contained(cycle, callee) &&
                call->getFunction()->hasFnAttribute(kDeviceAttribute) &&
                !call->getFunction()->hasFnAttribute(kSimtCalleeAttribute) &&
                sites.author_of(call->getDebugLoc().get()) == Author::User) {
                refuse(*call->getFunction(), call->getDebugLoc().get(), "device code cannot recurse at run time",
                       "write a loop, or recurse through a template");
                return;
            }
        }
    }
}

}  // namespace

void check_stack_limits(llvm::Module& module) {
    if (module.getNamedGlobal(marks::kCpuDebug) != nullptr) {
        return;
    }
    const Sites sites(module);
    for (const llvm::Function& function : module) {
        if (function.hasFnAttribute(kDeviceAttribute)) {
            check_frame(function, sites);
        }
    }
    llvm::CallGraph calls(module);
    for (auto group = llvm::scc_begin(&calls); !group.isAtEnd(); ++group) {
        if (group.hasCycle()) {
            check_recursion(*group, sites);
        }
    }
}

}  // namespace ascsim::pass
