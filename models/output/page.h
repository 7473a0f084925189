// --html: one self-contained page. This class records its timeline; page/ holds its markup, style and script.
#pragma once

#include <boost/json/array.hpp>
#include <boost/json/object.hpp>
#include <unordered_map>

#include "models/analysis/per_launch.h"
#include "models/output/launch_use.h"
#include "models/output/output_file.h"
#include "models/output/selection.h"

namespace ascsim::output {

class Page final : public analysis::PipeStates<Page> {
public:
    Page(const ChipSpec& spec, const std::filesystem::path& file, Selection selection);  // throws UsageError
    void finish(const boost::json::object& report);                                      // throws UsageError
    // Attach this too.
    isa::Observer& launch_observer() { return launch_uses_; }

private:
    friend PipeStates;

    struct Lane {
        std::string bytes;  // per span, as LEB128: the gap before it, its cycles, label, bank and memory cycles
        std::uint64_t spans = 0;
        Cycle until = 0;
    };
    struct Label {
        isa::SourceId source;
        analysis::State state;
        const char* name;
    };

    void span(const analysis::Span& span);
    std::uint32_t label_of(const analysis::Span& span);
    void add_use(boost::json::object use);
    boost::json::object describe_chip() const;
    boost::json::object describe_timeline() const;

    const Selection selection_;
    OutputFile file_;
    std::vector<Lane> lanes_;  // by core and pipe
    std::vector<Label> labels_;
    std::vector<std::vector<std::uint32_t>> labels_by_source_;
    std::uint64_t spans_ = 0;
    Cycle cut_at_ = UINT64_MAX;  // the first span that did not fit
    analysis::PerLaunch<LaunchUse> launch_uses_;
    boost::json::array uses_;  // launches that are alike share one
    std::unordered_map<std::string, std::size_t> use_numbers_;
    boost::json::array use_of_launch_;
};

}  // namespace ascsim::output
