// Why a launch takes its time, for report.json and for the terminal.
#pragma once

#include <boost/json/object.hpp>

#include "models/analysis/advice.h"

namespace ascsim::analysis {

class Explanation {
public:
    Explanation(const LaunchFigures& figures, const ChipSpec& spec);

    // An entry of `launches`. Source lines, the critical path and the advice are its details.
    boost::json::object to_json(bool details) const;
    std::string headline() const;
    std::string details() const;

private:
    boost::json::object pipes_json() const;
    boost::json::object pipe_json(Pipe pipe) const;
    std::string label_of(const PathStep& step) const;
    std::string percent(double cycles) const;

    const LaunchFigures& figures_;
    const ChipSpec& spec_;
    const Bound bound_;
    const std::vector<Advice> advice_;
};

}  // namespace ascsim::analysis
