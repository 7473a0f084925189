// Where a launch's cycles go: pipe states, the summary, the critical path, the bound and their explanation.
#include <boost/json/value.hpp>

#include "models/analysis/bound.h"
#include "models/analysis/explanation.h"
#include "models/analysis/per_launch.h"
#include "models/analysis/summary.h"
#include "sc_tests/analysis/script.h"

namespace ascsim::testing {
namespace {

using analysis::LaunchFigures;
using analysis::State;
using Spans = std::vector<std::tuple<State, Cycle, Cycle>>;

struct SpanLog : analysis::PipeStates<SpanLog> {
    using PipeStates::PipeStates;

    void span(const analysis::Span& span) {
        if (span.core == 1) {
            pipes[span.pipe].emplace_back(span.state, span.begin, span.end);
        }
    }

    std::map<Pipe, Spans> pipes;
};

class Times : public ::testing::Test, public Script {
protected:
    LaunchFigures measure() {
        LaunchFigures figures;
        analysis::Summary summary(spec, [&](const LaunchFigures& measured) { figures = measured; });
        load_then_add(summary, first_);
        return figures;
    }

    const isa::SourceId first_ = write_source({"DataCopy", "SetFlag", "WaitFlag", "Adds"});
};

TEST_F(Times, PipeStatesGiveEveryCycleOneState) {
    SpanLog log(spec);
    load_then_add(log, first_);
    EXPECT_EQ(log.pipes[Pipe::V], (Spans{{State::Idle, 0, 100},
                                         {State::Starved, 100, 124},
                                         {analysis::flag_from(Pipe::MTE2), 124, 230},
                                         {State::Work, 230, 330},
                                         {State::Idle, 330, 400}}));
    EXPECT_EQ(log.pipes[Pipe::S].at(log.pipes[Pipe::S].size() - 2), std::tuple(State::Drain, 126, 330));
    EXPECT_EQ(log.pipes.count(Pipe::M), 0);
}

TEST_F(Times, PipeStatesRunOnThroughAnotherLaunch) {
    SpanLog log(spec);
    const isa::Ticket& add = ticket(increment(512, 0, 64), first_, {20, 20, 300});
    log.launch_began({"Long", {}, 1, 0});
    log.block_began(1, {}, 0);
    log.requested(add.issuer, Pipe::V, 20);
    log.started(add);
    log.launch_began({"Short", {}, 1, 50});
    log.launch_ended({"Short", {}, 1, 50, 100});
    log.finished(add);
    EXPECT_EQ(log.pipes[Pipe::V], (Spans{{State::Starved, 0, 20}, {State::Work, 20, 300}}));
}

TEST_F(Times, SummaryAddsUpByPipeAndByLine) {
    const LaunchFigures figures = measure();
    const analysis::CoreFigures& core = figures.cores[1];
    EXPECT_TRUE(figures.complete);
    EXPECT_EQ(std::tuple(figures.cycles(), core.cycles, core.blocks), std::tuple(400, 230, 1));
    EXPECT_EQ(core.pipes[index_of(Pipe::MTE2)].busy(), 100);
    EXPECT_EQ(core.pipes[index_of(Pipe::MTE2)].bytes, 256);
    EXPECT_EQ(core.pipes[index_of(Pipe::V)].operations, 64);
    EXPECT_EQ(figures.line(first_ + 2, Pipe::V)->stalled, 230 - 124);
    EXPECT_EQ(figures.line(first_ + 3, Pipe::V)->busy, 100);
}

TEST_F(Times, CriticalPathLeadsThroughTheFlag) {
    std::map<std::pair<isa::SourceId, Pipe>, Cycle> cycles;
    Cycle total = 0;
    for (const analysis::PathStep& step : measure().path) {
        cycles[{step.source, step.pipe}] += step.cycles;
        total += step.cycles;
    }
    EXPECT_EQ(total, 400);
    EXPECT_EQ((cycles[{first_, Pipe::MTE2}]), 100);
    EXPECT_EQ((cycles[{first_ + 3, Pipe::V}]), 100);
    // The scalar unit issued the sum while the load ran.
    EXPECT_EQ((cycles[{first_ + 3, Pipe::S}]), 0);
}

TEST_F(Times, BoundIsTheResourceThatNeedsLongest) {
    LaunchFigures figures{{"Sum", {}, 1, 0, 1000}};
    figures.cores.resize(2);
    figures.cores[1].pipes[index_of(Pipe::V)].states[index_of(State::Work)] = 400;
    EXPECT_EQ(analysis::bound_of(figures, spec).name, "latency");
    figures.cores[0].pipes[index_of(Pipe::V)].states[index_of(State::Work)] = 700;
    EXPECT_EQ(analysis::bound_of(figures, spec).name, "vector");
    figures.hbm_read_bytes = static_cast<std::uint64_t>(spec.hbm.bandwidth_gb_per_s * 1000 / spec.chip.clock_mhz * 900);
    const analysis::Bound bound = analysis::bound_of(figures, spec);
    EXPECT_EQ(std::tuple(bound.name, bound.limits[1].name, bound.limits[1].cycles), std::tuple("HBM", "vector", 700));
    EXPECT_NEAR(bound.fraction, 0.9, 0.002);
}

TEST_F(Times, ExplanationSaysTheSameInTextAndJson) {
    const LaunchFigures figures = measure();
    const analysis::Explanation explanation(figures, spec);
    EXPECT_EQ(explanation.headline().rfind("ascsim: Sum on atlas-a2: 400 cycles, 0.22 us; bound by latency", 0), 0);
    EXPECT_NE(explanation.details().find("V     busy 25%"), std::string::npos);
    const boost::json::value json = explanation.to_json(false);
    EXPECT_EQ(json.at_pointer("/pipes/V/attribution/flag_MTE2"), 106);
    EXPECT_EQ(json.at("instructions"), 4);
    EXPECT_FALSE(json.as_object().contains("lines"));
}

TEST_F(Times, PerLaunchKeepsOverlappingLaunchesApart) {
    std::map<std::string, LaunchFigures> figures;
    analysis::PerLaunch<analysis::Summary> both(spec, [&] {
        return std::make_unique<analysis::Summary>(
            spec, [&](const LaunchFigures& measured) { figures[measured.launch.kernel] = measured; });
    });
    const isa::Launch other{"Other", {}, 1, 0, 500, 2};
    const isa::Ticket& add = ticket(increment(512, 0, 64), first_, {20, 20, 450}, 2);
    both.launch_began(other);
    both.block_began(2, block_of(other), 0);
    both.requested(add.issuer, Pipe::V, 20);
    both.started(add);
    load_then_add(both, first_);
    both.finished(add);
    both.block_ended(2, 450);
    both.launch_ended(other);
    const auto vector_cycles = [&](const char* kernel, std::uint32_t core) {
        return figures[kernel].cores[core].pipes[index_of(Pipe::V)].busy();
    };
    EXPECT_EQ(std::pair(vector_cycles("Sum", 1), vector_cycles("Sum", 2)), (std::pair<Cycle, Cycle>(100, 0)));
    EXPECT_EQ(std::pair(vector_cycles("Other", 1), vector_cycles("Other", 2)), (std::pair<Cycle, Cycle>(0, 430)));
    EXPECT_TRUE(figures["Sum"].complete && figures["Other"].complete);
}

}  // namespace
}  // namespace ascsim::testing
