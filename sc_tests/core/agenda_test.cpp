// Alarms against SystemC's own events, whose place they take.
#define SC_INCLUDE_DYNAMIC_PROCESSES
#include <gtest/gtest.h>

#include <random>

#include "sc_tests/support/bench.h"

namespace ascsim::testing {
namespace {

using core::Agenda;

// Each time that it is woken, it asks for two more wakings, of itself or of others.
struct Sleepers : sc_core::sc_module {
    static constexpr unsigned kCount = 40;
    static constexpr std::size_t kWakings = 20000;

    core::Environment& environment;
    const bool has_alarms;
    std::mt19937 random{3};
    std::vector<Agenda::Alarm> alarms;
    std::array<sc_core::sc_event, kCount> events;
    std::vector<std::pair<unsigned, std::uint64_t>> woken;  // who, and when

    Sleepers(const sc_core::sc_module_name& name, core::Environment& shared, bool with_alarms)
        : sc_module(name), environment(shared), has_alarms(with_alarms) {
        for (unsigned who = 0; who < kCount; ++who) {
            const auto wake = [this, who] { go_on(who); };
            if (has_alarms) {
                alarms.emplace_back(environment.agenda, 1 + who, Agenda::Step::Advance, wake);
                continue;
            }
            sc_core::sc_spawn_options options;
            options.spawn_method();
            options.dont_initialize();
            options.set_sensitivity(&events[who]);
            sc_core::sc_spawn(wake, nullptr, &options);
        }
    }

    void set(unsigned who, Cycle cycle) {
        has_alarms ? alarms[who].set(cycle) : events[who].notify(environment.clock.sleep_to(cycle, 1 + who));
    }
    // In turns, the alarms lie close together, or many laps of the agenda's wheel apart.
    Cycle spread() const { return Cycle{8} << (woken.size() / 1000 % 4 * 5); }
    void go_on(unsigned who) {
        woken.emplace_back(who, sc_core::sc_time_stamp().value());
        // Only one may be for this very instant, since SystemC leaves the order within a delta cycle open.
        for (Cycle least = 0; least < 2 && woken.size() < kWakings; ++least) {
            const unsigned next = random() % kCount;
            set(next, environment.clock.now() + least + random() % spread());
        }
    }
};

TEST(Agenda, AlarmsRingWhenEventsWould) {
    core::Environment environment(small_spec());
    Sleepers ours("ours", environment, true), theirs("theirs", environment, false);
    sc_core::sc_start(sc_core::SC_ZERO_TIME);
    ours.set(0, 5);
    theirs.set(0, 5);
    sc_core::sc_start();
    EXPECT_GE(theirs.woken.size(), Sleepers::kWakings);
    EXPECT_EQ(ours.woken, theirs.woken);
}

TEST(Agenda, AnInstructionRetiresBeforeItsQueueAdvancesAndAnOverruledSettingLeavesNoActivity) {
    core::Environment environment(small_spec());
    std::string order;
    Agenda::Alarm advance(environment.agenda, 1, Agenda::Step::Advance, [&] { order += 'a'; });
    Agenda::Alarm retire(environment.agenda, 1, Agenda::Step::Retire, [&] { order += 'r'; });
    sc_core::sc_start(sc_core::SC_ZERO_TIME);
    advance.set(1000);
    advance.set(10);
    retire.set(10);
    sc_core::sc_start();
    EXPECT_EQ(order, "ra");
    EXPECT_EQ(environment.clock.now(), 10U);
}

}  // namespace
}  // namespace ascsim::testing
