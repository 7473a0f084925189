// Operator projects for Python. A call takes two requests, since its plan says which outputs Python has to provide.
#pragma once

#include <boost/json/object.hpp>

#include "kernels/acl/operators/operator.h"
#include "kernels/python/worker/arrays.h"

namespace ascsim::worker {

// The `operators` of the project at `folder`. If `chooses_platform` and they need another one, only that `platform`.
boost::json::object describe_project(const boost::json::object& request);

class Projects {
public:
    Projects();

    // The reply has the `outputs`, or an `error` with its `text`.
    boost::json::object plan(const boost::json::object& request);
    // Runs the call that was planned last. The reply has its figures, and the `outputs` as they have turned out.
    boost::json::object run(const boost::json::object& request, const Arrays& arrays);

private:
    operators::Arguments arguments_of(const operators::Operator& op, const boost::json::object& request);

    std::map<std::string, operators::Project> loaded_;  // by the name that Python gives each load
    std::optional<operators::Call> call_;
    std::vector<std::unique_ptr<std::string>> values_;  // of its inputs that the host reads
};

}  // namespace ascsim::worker
