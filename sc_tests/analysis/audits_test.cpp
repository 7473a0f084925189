// The audits of flags, LocalMemBar, waits and banks, the times of marks, and the user's source text.
#include "models/analysis/bank_audit.h"
#include "models/analysis/fence_audit.h"
#include "models/analysis/mark_times.h"
#include "models/analysis/source_text.h"
#include "models/analysis/wait_audit.h"
#include "models/isa/micro_op_traits.h"
#include "sc_tests/analysis/script.h"
#include "sc_tests/support/micro_trace.h"

namespace ascsim::testing {
namespace {

class Audits : public ::testing::Test, public Script {
protected:
    // The suspects when a flag or a barrier stands between a load into UB at 0 and a sum that reads UB at `from`.
    std::vector<analysis::SyncVerdict> audit_sync(isa::SourceId line, bool barrier, std::uint64_t from) {
        analysis::SyncAudit audit(spec);
        audit.launch_began();
        audit.block_began(1);
        audit.issued(ticket(copy(floats(Space::UB, 0), floats(Space::GM, 0), 256), 0));
        if (barrier) {
            audit.issued(record(sync(isa::kBarrierAll, Pipe::S), line));
        } else {
            audit.issued(record(sync(isa::kSetFlag, Pipe::MTE2, Pipe::V), line));
            audit.issued(record(sync(isa::kWaitFlag, Pipe::MTE2, Pipe::V), line));
        }
        audit.issued(ticket(increment(4096, from, 64), 0));
        audit.waited(line);
        return audit.suspects();
    }

    // The same for a barrier from stores to loads, which holds a load at `address` for 20 cycles after a store at 0.
    std::vector<analysis::FenceVerdict> audit_fence(isa::SourceId line, std::uint32_t address) {
        analysis::FenceAudit audit(spec);
        const isa::Ticket& function = ticket(increment(0, 0, 64), line);
        const auto play = [&](isa::MicroForm form, std::uint32_t at, Cycle started, Cycle finished) {
            isa::MicroRecord record{form};
            record.source = line;
            testing::show_micro_operation(audit, function, record, {{at, isa::kRegisterBytes}}, {started, finished});
        };
        isa::MicroForm barrier{isa::MicroCode::Barrier};
        barrier.variant = 1U << index_of(isa::AccessClass::VectorStore);
        barrier.layout = 1U << index_of(isa::AccessClass::VectorLoad);
        audit.launch_began();
        play({isa::MicroCode::Store}, 0, 0, 15);
        play(barrier, 0, 1, 21);
        play({isa::MicroCode::Load}, address, 21, 30);
        return audit.suspects();
    }
};

TEST_F(Audits, SyncAuditSuspectsAFlagThatOrdersNoData) {
    const isa::SourceId line = write_source({"WaitFlag<HardEvent::MTE2_V>(0);", "queue.DeQue<float>();"});
    EXPECT_TRUE(audit_sync(line, false, 0).empty());
    const auto suspects = audit_sync(line, false, 1024);
    ASSERT_EQ(suspects.size(), 1);
    EXPECT_EQ(std::tuple(suspects[0].source, suspects[0].from, suspects[0].pairs), std::tuple(line, Pipe::MTE2, 0));
    // The user cannot take a queue's flag out.
    EXPECT_TRUE(audit_sync(line + 1, false, 1024).empty());
}

TEST_F(Audits, SyncAuditNamesThePairThatAFullBarrierOrders) {
    const auto suspects = audit_sync(write_source({"PipeBarrier<PIPE_ALL>();"}), true, 0);
    ASSERT_EQ(suspects.size(), 1);
    EXPECT_EQ(suspects[0].pairs, 1ULL << (index_of(Pipe::MTE2) * kPipes + index_of(Pipe::V)));
}

TEST_F(Audits, FenceAuditSuspectsABarrierBetweenDifferentBytes) {
    const isa::SourceId line =
        write_source({"LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>();", "SoftMax(y, x);"});
    EXPECT_TRUE(audit_fence(line, 0).empty());
    const auto suspects = audit_fence(line, 1024);
    ASSERT_EQ(suspects.size(), 1);
    EXPECT_EQ(std::tuple(suspects[0].held, suspects[0].needed), std::tuple(20, ""));
    EXPECT_TRUE(audit_fence(line + 1, 1024).empty());
}

TEST_F(Audits, WaitAuditTellsOneBufferFromTwo) {
    const isa::SourceId line = write_source({"WaitFlag", "DataCopy"});
    const auto audit_loop = [&](std::uint64_t buffers) {
        analysis::WaitAudit audit(spec);
        audit.launch_began();
        for (std::uint64_t turn = 0; turn < 5; ++turn) {
            audit.sync_released(record(sync(isa::kSetFlag, Pipe::V, Pipe::MTE2), 0), 0);
            audit.stalled(record(sync(isa::kWaitFlag, Pipe::V, Pipe::MTE2), line), 0);
            audit.started(
                ticket(copy(floats(Space::UB, turn % buffers * 256), floats(Space::GM, turn * 256), 256), line + 1));
        }
        const analysis::WaitFigures wait = audit.waits().at(0);
        return std::tuple(wait.stalls, wait.refills, wait.changes);
    };
    EXPECT_EQ(audit_loop(1), std::tuple(5, 4, 0));
    EXPECT_EQ(audit_loop(2), std::tuple(5, 0, 4));
}

TEST_F(Audits, BankAuditPadsRowsThatFallIntoOneBankGroup) {
    const isa::SourceId line = write_source({"Adds"});
    // The source's blocks are 16 apart, as many as UB has bank groups.
    const isa::VectorParams params{{~0ULL, 0}, 0, {32, 512}, {256, 4096}, 8, false};
    isa::Ticket strided =
        ticket(isa::make_instruction(isa::kAdds, params, floats(Space::UB, 65536), floats(Space::UB, 0)), line);
    analysis::LineFigures figures{line, Pipe::V};
    figures.bank = strided.stalls.bank = 8 * 7;
    analysis::BankAudit audit(spec);
    audit.launch_began();
    audit.finished(strided);
    const auto remedies = audit.remedies({figures}, 1);
    ASSERT_EQ(remedies.size(), 1);
    EXPECT_NE(remedies[0].fix.find("block stride is 17"), std::string::npos) << remedies[0].fix;
    EXPECT_TRUE(audit.remedies({figures}, 100).empty());
}

TEST_F(Audits, MarksAreReachedWhenTheWorkBeforeThemEnds) {
    using Kind = isa::Mark::Kind;
    std::map<std::pair<Kind, std::uint32_t>, Cycle> reached;
    analysis::MarkTimes marks(
        spec, [&](const analysis::TimedMark& timed) { reached[{timed.mark.kind, timed.mark.id}] = timed.cycle; });
    const isa::Ticket& load = ticket(copy(floats(Space::UB, 0), floats(Space::GM, 0), 256), 0, {1, 1, 300});
    const isa::Ticket& add = ticket(increment(512, 1024, 64), 0, {3, 3, 80});
    marks.block_began(1);
    marks.issued(load.issuer, load.pipe());
    marks.marked(load.issuer, {Kind::TraceStart, Pipe::None, 7}, 2);
    marks.issued(add.issuer, add.pipe());
    marks.marked(add.issuer, {Kind::TraceStop, Pipe::None, 7}, 4);
    for (const auto& [id, pipe] : {std::pair{0U, Pipe::None}, {1U, Pipe::V}, {2U, Pipe::MTE3}}) {
        marks.marked(add.issuer, {Kind::Stamp, pipe, id}, 5);
    }
    marks.finished(add.issuer, add.pipe(), add.times.finished);
    marks.finished(load.issuer, load.pipe(), load.times.finished);
    EXPECT_EQ(reached, (decltype(reached){{{Kind::Stamp, 0}, 300},
                                          {{Kind::Stamp, 1}, 80},
                                          {{Kind::Stamp, 2}, 5},
                                          {{Kind::TraceStart, 7}, 2},
                                          {{Kind::TraceStop, 7}, 80}}));
}

TEST(SourceText, ShowsALineAsTextWhateverItsBytes) {
    const isa::SourceId line = write_source({"\xef\xbb\xbf\t Add(x);  \r", "a\x1b[31m \xff 算子"});
    EXPECT_EQ(analysis::excerpt_of(line), "Add(x);");
    EXPECT_EQ(analysis::excerpt_of(line + 1), "a [31m \xef\xbf\xbd 算子");
    EXPECT_EQ(analysis::excerpt_of(isa::intern_source(isa::source_line(line).file, 3)), "");
    EXPECT_EQ(analysis::place_of(line + 1), isa::source_line(line).file + ":2");
    EXPECT_EQ(analysis::valid_utf8("cut short \xe7\xae"), "cut short \xef\xbf\xbd");
}

}  // namespace
}  // namespace ascsim::testing
