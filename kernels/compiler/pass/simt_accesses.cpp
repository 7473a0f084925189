// Makes a SIMT thread's arrays in UB, loads and stores explicit.
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "kernels/compiler/pass/simt.h"

namespace ascsim::pass {
namespace {

using isa::SimtCode;
using isa::SimtOperation;

constexpr std::uint64_t kWidestAccess = 8;
constexpr std::uint64_t kMostUnrolledPieces = 64;

bool is_own(const llvm::Value* pointer) {
    llvm::SmallVector<const llvm::Value*, 4> objects;
    llvm::getUnderlyingObjects(pointer, objects, nullptr, 0);
    return llvm::all_of(objects, llvm::IsaPred<llvm::AllocaInst, llvm::GlobalValue, llvm::Argument>);
}

// An access is as wide as the alignment of its type allows.
std::uint64_t piece_bytes(std::uint64_t bytes, llvm::Align alignment) {
    return std::min(llvm::commonAlignment(alignment, bytes).value(), kWidestAccess);
}

// One side of a copy.
struct Place {
    llvm::Value* pointer;
    bool is_own;
    bool is_volatile = false;
};

class Lowering {
public:
    explicit Lowering(llvm::Instruction& access)
        : access_(access), builder_(&access), layout_(access.getDataLayout()) {}

    // Returns whether the instruction has been replaced.
    bool run() {
        if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&access_); load && !is_own(load->getPointerOperand())) {
            lower(*load);
        } else if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&access_);
                   store != nullptr && !is_own(store->getPointerOperand())) {
            lower(*store);
        } else if (auto* block = llvm::dyn_cast<llvm::MemIntrinsic>(&access_)) {
            return lower(*block);
        } else {
            return false;
        }
        return true;
    }

private:
    llvm::Value* operate(SimtCode code, const Place& place, llvm::Value* offset, std::uint64_t bytes,
                         llvm::Value* value) {
        llvm::Type* word = builder_.getInt64Ty();
        SimtOperation operation{code};
        operation.bytes = static_cast<std::uint8_t>(bytes);
        operation.flags = place.is_volatile ? SimtOperation::kCoherent | SimtOperation::kUncached : 0;
        return builder_.CreateCall(
            access_.getModule()->getOrInsertFunction(kSimtOperate, word, word, word, word, word),
            {builder_.getInt64(operation.pack()), builder_.CreatePtrToInt(at(place, offset), word),
             builder_.CreateZExt(value, word), builder_.getInt64(0)});
    }

    llvm::Value* at(const Place& place, llvm::Value* offset) {
        const auto* constant = llvm::dyn_cast<llvm::Constant>(offset);
        return constant != nullptr && constant->isNullValue() ? place.pointer
                                                              : builder_.CreatePtrAdd(place.pointer, offset);
    }

    llvm::Value* read(const Place& place, llvm::Value* offset, std::uint64_t bytes) {
        llvm::Type* type = builder_.getIntNTy(8 * bytes);
        return place.is_own
                   ? builder_.CreateAlignedLoad(type, at(place, offset), llvm::Align(1))
                   : builder_.CreateTrunc(operate(SimtCode::Load, place, offset, bytes, builder_.getInt64(0)), type);
    }

    void write(const Place& place, llvm::Value* offset, std::uint64_t bytes, llvm::Value* value) {
        place.is_own ? builder_.CreateAlignedStore(value, at(place, offset), llvm::Align(1))
                     : operate(SimtCode::Store, place, offset, bytes, value);
    }

    // All loads come first, so that they wait for memory together.
    void copy(const Place& to, const Place& from, std::uint64_t bytes, std::uint64_t piece) {
        std::vector<llvm::Value*> values;
        for (std::uint64_t offset = 0; offset < bytes; offset += piece) {
            values.push_back(read(from, builder_.getInt64(offset), piece));
        }
        for (std::uint64_t offset = 0; offset < bytes; offset += piece) {
            write(to, builder_.getInt64(offset), piece, values[offset / piece]);
        }
    }

    Place temporary(llvm::Type* type) {
        return {llvm::IRBuilder<>(&*access_.getFunction()->getEntryBlock().begin()).CreateAlloca(type), true};
    }

    // The integer that holds a value of this type, if one access moves it.
    llvm::Type* word_for(llvm::Type* type, std::uint64_t piece) {
        return !type->isAggregateType() && layout_.getTypeStoreSize(type) == piece
                   ? builder_.getIntNTy(layout_.getTypeSizeInBits(type))
                   : nullptr;
    }

    void lower(llvm::LoadInst& load) {
        llvm::Type* type = load.getType();
        const std::uint64_t bytes = layout_.getTypeStoreSize(type);
        const std::uint64_t piece = piece_bytes(bytes, load.getAlign());
        const Place from{load.getPointerOperand(), false, load.isVolatile()};
        if (llvm::Type* word = word_for(type, piece)) {
            load.replaceAllUsesWith(builder_.CreateBitOrPointerCast(
                builder_.CreateTrunc(read(from, builder_.getInt64(0), piece), word), type));
        } else {
            const Place own = temporary(type);
            copy(own, from, bytes, piece);
            load.replaceAllUsesWith(builder_.CreateLoad(type, own.pointer));
        }
    }

    void lower(llvm::StoreInst& store) {
        llvm::Value* value = store.getValueOperand();
        const std::uint64_t bytes = layout_.getTypeStoreSize(value->getType());
        const std::uint64_t piece = piece_bytes(bytes, store.getAlign());
        const Place to{store.getPointerOperand(), false, store.isVolatile()};
        if (llvm::Type* word = word_for(value->getType(), piece)) {
            write(to, builder_.getInt64(0), piece, builder_.CreateBitOrPointerCast(value, word));
        } else {
            const Place own = temporary(value->getType());
            builder_.CreateStore(value, own.pointer);
            copy(to, own, bytes, piece);
        }
    }

    // Moves the builder into a loop over [0, bytes), and returns the offset.
    llvm::Value* loop(llvm::Value* bytes, std::uint64_t piece) {
        bytes = builder_.CreateZExtOrTrunc(bytes, builder_.getInt64Ty());
        llvm::Value* count = builder_.CreateLShr(bytes, llvm::Log2_64(piece));
        const auto [body, index] = llvm::SplitBlockAndInsertSimpleForLoop(
            count, llvm::SplitBlockAndInsertIfThen(builder_.CreateIsNotNull(count), &access_, false));
        builder_.SetInsertPoint(body);
        builder_.SetCurrentDebugLocation(access_.getDebugLoc());
        return builder_.CreateMul(index, builder_.getInt64(piece));
    }

    bool lower(llvm::MemIntrinsic& block) {
        auto* move = llvm::dyn_cast<llvm::MemTransferInst>(&block);
        const Place to{block.getRawDest(), is_own(block.getRawDest()), block.isVolatile()};
        const Place from = move == nullptr ? Place{nullptr, true}
                                           : Place{move->getRawSource(), is_own(move->getRawSource()), to.is_volatile};
        if (to.is_own && from.is_own) {
            return false;
        }
        const auto* length = llvm::dyn_cast<llvm::ConstantInt>(block.getLength());
        const llvm::Align any(kWidestAccess);
        const std::uint64_t piece = piece_bytes(length != nullptr ? length->getZExtValue() : 1,
                                                std::min(to.is_own ? any : block.getDestAlign().valueOrOne(),
                                                         from.is_own ? any : move->getSourceAlign().valueOrOne()));
        if (move != nullptr && length != nullptr && length->getZExtValue() <= kMostUnrolledPieces * piece) {
            copy(to, from, length->getZExtValue(), piece);
            return true;
        }
        llvm::Value* offset = loop(block.getLength(), piece);
        if (move != nullptr) {
            write(to, offset, piece, read(from, offset, piece));
            return true;
        }
        llvm::Value* byte = builder_.CreateZExt(llvm::cast<llvm::MemSetInst>(block).getValue(), builder_.getInt64Ty());
        write(to, offset, piece, builder_.CreateMul(byte, builder_.getInt64(0x0101010101010101)));
        return true;
    }

    llvm::Instruction& access_;
    llvm::IRBuilder<> builder_;
    const llvm::DataLayout& layout_;
};

}  // namespace

std::vector<SharedArray> number_shared_arrays(llvm::Function& thread) {
    std::vector<SharedArray> arrays;
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(thread))) {
        auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
        const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
        if (callee == nullptr || !callee->getName().starts_with("_ZN6ascsim3api11place_array")) {
            continue;
        }
        const auto* bytes = llvm::dyn_cast<llvm::ConstantInt>(call->getArgOperand(1));
        auto* key = llvm::dyn_cast<llvm::Constant>(call->getArgOperand(2));
        if (bytes == nullptr || key == nullptr) {
            refuse(thread, call->getDebugLoc().get(), "this __ubuf__ array depends on a branch",
                   "declare it at the start of the function");
            continue;
        }
        const auto known = llvm::find_if(arrays, [&](const SharedArray& array) { return array.key == key; });
        const std::uint64_t index = known - arrays.begin();
        if (known == arrays.end()) {
            arrays.push_back({key, bytes->getZExtValue()});
        }
        llvm::IRBuilder<> builder(call);
        call->replaceAllUsesWith(builder.CreateCall(
            thread.getParent()->getOrInsertFunction(kSimtArray, builder.getInt64Ty(), builder.getInt64Ty()),
            {builder.getInt64(index)}));
        call->eraseFromParent();
    }
    return arrays;
}

void lower_accesses(llvm::Function& thread) {
    std::vector<llvm::Instruction*> original;
    for (llvm::Instruction& instruction : llvm::instructions(thread)) {
        original.push_back(&instruction);
    }
    for (llvm::Instruction* instruction : original) {
        if (llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction)) {
            refuse(thread, instruction->getDebugLoc().get(), "a SIMT thread has none of the host's atomics",
                   "use asc_atomic_add and its kin");
        } else if (llvm::isAssumeLikeIntrinsic(instruction) ? instruction->use_empty() : Lowering(*instruction).run()) {
            instruction->eraseFromParent();
        }
    }
}

}  // namespace ascsim::pass
