// Each rule but `race` and `uninitialized`, from both sides.
#include "models/isa/families/nd_copy.h"
#include "models/isa/families/vector_function.h"
#include "models/isa/micro_op_traits.h"
#include "sc_tests/check/checker_bench.h"
#include "sc_tests/support/micro_trace.h"

namespace ascsim::testing {
namespace {

using Kind = isa::BufferEvent::Kind;

isa::Instruction within(isa::Instruction instruction, unsigned operand, std::uint32_t begin, std::uint32_t end) {
    instruction.operands[operand].tensor_begin = begin;
    instruction.operands[operand].tensor_end = end;
    return instruction;
}

bool says(const std::string& text, const char* words) { return text.find(words) != std::string::npos; }

TEST(Alignment, AnOperandStartsOnABlock) {
    CheckerBench bench;
    bench.then(kFirst, fill(32, 8), 1);
    bench.then(kFirst, fill(36, 8), 2);
    EXPECT_EQ(bench.finish(), Findings{"alignment error 2"});
}

TEST(Parameter, ACopyMovesWholeBlocks) {
    CheckerBench bench;
    bench.then(kFirst, copy(floats(Space::UB, 0), floats(Space::GM, kIn), 64), 1);
    bench.then(kFirst, copy(floats(Space::UB, 0), floats(Space::GM, kIn), 68), 2);
    EXPECT_EQ(bench.finish(), Findings{"parameter error 2"});
}

TEST(Bounds, AWriteBeyondItsTensorNamesTheBufferThatItHits) {
    CheckerBench bench;
    bench.checker.buffer_event(bench.issuer(kFirst, 1), {Kind::Reserve, Space::UB, 0, 0, 256});
    bench.checker.buffer_event(bench.issuer(kFirst, 2), {Kind::Reserve, Space::UB, 0, 256, 256});
    bench.then(kFirst, within(fill(0, 64), 0, 0, 256), 3);
    bench.then(kFirst, within(fill(0, 65), 0, 0, 256), 4);
    ASSERT_EQ(bench.finish(), Findings{"bounds error 4"});
    EXPECT_EQ(bench.log.faults()[0].related.at(0).source, bench.issuer(kFirst, 2).source);
}

TEST(Bounds, AReadBeyondItsTensorIsAnErrorOnlyIfThatPartIsUsed) {
    for (const std::uint64_t stored : {256, 288}) {
        CheckerBench bench;
        bench.then(kFirst, fill(0, 128));
        bench.then(kFirst, within(increment(1024, 0, 72), 1, 0, 256), 1);
        bench.then(kFirst, copy_out(kOut, 1024, stored), 2);
        EXPECT_EQ(bench.finish(), Findings{stored == 256 ? "bounds warning 1" : "bounds error 1"});
    }
}

TEST(Bounds, WhatMallocAddsMayBeReadButNotWritten) {
    for (const auto& [product, added] : {std::pair("atlas-a2", 44), {"atlas-350", 12}}) {
        CheckerBench bench(product);
        bench.checker.gm_allocated({0x8000, 0x8000 + 20});
        bench.then(kFirst, copy_in(0, 0x8000, 20 + added), 1);
        bench.then(kFirst, copy_in(0, 0x8000, 24 + added), 2);
        bench.then(kFirst, fill(0, 64));
        bench.then(kFirst, copy_out(0x8000, 0, 20 + added), 3);
        bench.then(kFirst, copy_out(0x8000, 0, 24 + added), 4);
        EXPECT_EQ(bench.finish(), (Findings{"bounds error 2", "bounds warning 3", "bounds error 4"})) << product;
    }
}

TEST(Bounds, AnAddressBelongsToTheAllocationThatItCameFrom) {
    CheckerBench bench;
    for (const std::uint64_t origin : {kOut, kIn}) {
        isa::Instruction read = copy_in(0, kOut, 32);
        read.operands[1].allocation = isa::allocation_tag(origin);
        bench.then(kFirst, read, origin == kOut ? 1 : 2);
    }
    ASSERT_EQ(bench.finish(), Findings{"bounds error 2"});
    EXPECT_TRUE(says(bench.log.faults()[0].message, "runs into the allocation of 4096 bytes at GM 0x3000"));
}

TEST(Capacity, ATouchOfTheExcessIsBlamedOnTheAllocationThatCrosses) {
    CheckerBench bench;
    const std::uint64_t size = bench.spec.size_of(Space::UB);
    bench.checker.buffer_event(bench.issuer(kFirst, 1), {Kind::Reserve, Space::UB, 0, 0, size + 32});
    bench.checker.buffer_event(bench.issuer(kFirst, 2), {Kind::Reserve, Space::UB, 0, size + 32, 64});
    bench.then(kFirst, fill(size - 32, 8), 3);
    EXPECT_EQ(bench.findings(), Findings{});
    bench.checker.overran(bench.issuer(kFirst, 4), Space::UB, {size + 32, size + 64});
    EXPECT_EQ(bench.finish(), Findings{"capacity error 1"});
}

TEST(Capacity, ALibraryCallThatNeedsTheReserveSpoilsDataThere) {
    for (const bool in_reserve : {false, true}) {
        CheckerBench bench;
        const std::uint64_t address = in_reserve ? bench.spec.size_of(Space::UB) - 1024 : 1024;
        bench.then(kFirst, fill(address, 8));
        bench.checker.buffer_event(bench.issuer(kFirst, 1), {Kind::Scratch, Space::UB});
        bench.then(kFirst, fill(0, 8), 1);
        bench.then(kFirst, scalar(isa::kScalarLoad, Space::UB, address), 2);
        EXPECT_EQ(bench.finish(), in_reserve ? Findings{"capacity error 1"} : Findings{});
    }
}

TEST(Queue, AUseAfterFreeIsAWarning) {
    CheckerBench bench;
    isa::Instruction use = fill(0, 8);
    use.operands[0].buffer = 1;
    for (const Kind kind : {Kind::Take, Kind::Free}) {
        bench.checker.buffer_event(bench.issuer(kFirst, 0), {kind, Space::UB, 1, 0, 256});
        bench.then(kFirst, use, kind == Kind::Take ? 1 : 2);
    }
    EXPECT_EQ(bench.finish(), Findings{"queue warning 2"});
}

TEST(Event, AFlagIsOneBitAndIsClearAtTheEnd) {
    CheckerBench bench;
    bench.run(kFirst, sync(isa::kSetFlag, Pipe::V, Pipe::MTE2, 0), 1);
    bench.run(kFirst, sync(isa::kWaitFlag, Pipe::V, Pipe::MTE2, 0), 2);
    bench.run(kFirst, sync(isa::kSetFlag, Pipe::V, Pipe::MTE2, 0), 3);
    bench.run(kFirst, sync(isa::kSetFlag, Pipe::V, Pipe::MTE2, 0), 4);
    bench.run(kSecond, sync(isa::kSetFlag, Pipe::V, Pipe::MTE2, 0), 5);
    EXPECT_EQ(bench.finish(), (Findings{"event error 4", "event error 4", "event error 5"}));
}

TEST(Event, AClashWithAQueuesFlagIsBlamedOnTheUsersSet) {
    CheckerBench bench;
    const AscsimSite enqueue{"test.asc", 2, 0, 0, "TQueBind::EnQue/1"};
    bench.run(kFirst, sync(isa::kSetFlag, Pipe::MTE2, Pipe::V, 0), 1);
    bench.site = &enqueue;
    bench.run(kFirst, sync(isa::kSetFlag, Pipe::MTE2, Pipe::V, 0), 2);
    ASSERT_EQ(bench.findings(), Findings{"event error 1"});
    EXPECT_TRUE(says(bench.log.faults()[0].message, "while EnQue uses it too"));
}

TEST(Event, AMutexIsUnlockedByItsHolder) {
    CheckerBench bench("atlas-350");
    bench.run(kFirst, sync(isa::kLock, Pipe::V), 1);
    bench.run(kFirst, sync(isa::kUnlock, Pipe::V), 2);
    bench.run(kFirst, sync(isa::kLock, Pipe::V), 3);
    bench.run(kFirst, sync(isa::kUnlock, Pipe::MTE2), 4);
    EXPECT_EQ(bench.finish(), Findings{"event error 4"});
}

TEST(Event, CrossCoreSetsNeedAnAnswerWithinTheCountersLimit) {
    for (const unsigned period : {15, 16}) {
        CheckerBench bench;
        for (unsigned sets = 1; sets <= 40; ++sets) {
            bench.await(kSecond, bench.signal(kFirst, 1));
            if (sets % period == 0) {
                bench.await(kFirst, bench.signal(kSecond, 2));
            }
        }
        EXPECT_EQ(bench.finish(), period == 15 ? Findings{} : Findings{"event warning 1"});
    }
}

TEST(Cache, AStoreIsFlushedBeforeTheSignalThatAnnouncesIt) {
    enum class Flush { Before, After, Never };
    for (const Flush flush : {Flush::Before, Flush::After, Flush::Never}) {
        for (const isa::Instruction& read : {copy_in(0, kOut, 128), scalar(isa::kScalarLoad, Space::GM, kOut)}) {
            CheckerBench bench;
            bench.run(kFirst, scalar(isa::kScalarStore, Space::GM, kOut), 1);
            if (flush == Flush::Before) {
                bench.run(kFirst, scalar(isa::kCacheFlushLine, Space::GM, kOut));
            }
            const isa::SyncPoint point = bench.signal(kFirst);
            if (flush == Flush::After) {
                bench.run(kFirst, scalar(isa::kCacheFlushLine, Space::GM, kOut));
            }
            bench.checker.block_ended(kFirst, 0);
            bench.await(kSecond, point);
            bench.run(kSecond, read, 2);
            EXPECT_EQ(bench.finish(), flush == Flush::Before ? Findings{} : Findings{"cache error 2"});
        }
    }
}

TEST(Cache, CoresStoreIntoLinesOfTheirOwn) {
    CheckerBench bench;
    bench.run(kFirst, scalar(isa::kScalarStore, Space::GM, kOut), 1);
    bench.run(kSecond, scalar(isa::kScalarStore, Space::GM, kOut + 64), 2);
    bench.run(kSecond, scalar(isa::kScalarStore, Space::GM, kOut + 60), 3);
    EXPECT_EQ(bench.finish(), Findings{"cache error 3"});
}

TEST(Cache, ACopyMakesACachedLineStale) {
    CheckerBench bench;
    bench.run(kFirst, scalar(isa::kScalarLoad, Space::GM, kOut));
    bench.then(kFirst, fill(0, 8));
    bench.then(kFirst, copy_out(kOut, 0, 32));
    bench.then(kFirst, scalar(isa::kScalarLoad, Space::GM, kOut + 32), 1);
    bench.then(kFirst, scalar(isa::kScalarLoad, Space::GM, kOut + 28), 2);
    EXPECT_EQ(bench.finish(), Findings{"cache error 2"});
}

TEST(Cache, NddmaForgetsOldBytesOnlyWhenTold) {
    for (const bool told : {true, false}) {
        CheckerBench bench("atlas-350");
        const isa::Instruction read =
            isa::make_instruction(isa::kNdDma, isa::NdDmaParams{0, {1}, {1}, {64, 1, 1, 1, 1}}, floats(Space::UB, 0),
                                  floats(Space::GM, kOut));
        bench.run(kFirst, read, 1);
        bench.await(kSecond, bench.signal(kFirst));
        bench.then(kSecond, fill(0, 64));
        bench.then(kSecond, copy_out(kOut, 0, 256));
        bench.await(kFirst, bench.signal(kSecond));
        if (told) {
            bench.checker.nd_cache_dropped(kFirst);
        }
        bench.then(kFirst, read, 2);
        EXPECT_EQ(bench.finish(), told ? Findings{} : Findings{"cache error 2"});
    }
}

TEST(LocalMemBar, ALoadOfAStoreNeedsABarrierOfThatDirection) {
    constexpr std::uint8_t kStores = 1U << index_of(isa::AccessClass::VectorStore);
    constexpr std::uint8_t kLoads = 1U << index_of(isa::AccessClass::VectorLoad);
    for (const auto& [earlier, later] : {std::pair(kStores, kLoads), {kLoads, kStores}}) {
        CheckerBench bench("atlas-350");
        const isa::Ticket function =
            bench.start(kFirst, isa::make_instruction(isa::kVectorFunction, isa::VectorFunctionParams{}));
        const isa::MicroRun bytes{0, isa::kRegisterBytes, 0};
        const auto emit = [&](isa::MicroRecord record, std::uint32_t line) {
            record.registers = 2;
            record.source = bench.issuer(kFirst, line).source;
            testing::show_micro_operation(bench.checker, function, record,
                                          std::vector(record.form.code == isa::MicroCode::Barrier ? 0 : 1, bytes));
        };
        emit({{isa::MicroCode::Store}, {}, {1}}, 1);
        emit({{isa::MicroCode::Barrier, DataType::UInt8, earlier, 0, DataType::None, later}}, 2);
        emit({{isa::MicroCode::Load}, {2}}, 3);
        bench.checker.finished(function);
        EXPECT_EQ(bench.finish(), earlier == kStores ? Findings{} : Findings{"local-mem-bar error 3"});
    }
}

}  // namespace
}  // namespace ascsim::testing
