// The figures of a workload's layers, as a table, a CSV file and a plot.
#pragma once

#include <boost/json/object.hpp>

#include "kernels/workloads/workload.h"
#include "models/spec/chip_spec.h"

namespace ascsim::workloads {

class Results {
public:
    Results(const Workload& workload, const ChipSpec& spec) : workload_(workload), spec_(spec) {}

    // Takes the next layer's entry in report.json.
    void add(const boost::json::object& launch, const std::string& tiling);
    bool complete() const { return rows_.size() == workload_.layers.size(); }

    std::string table() const;
    std::string csv() const;
    std::string svg() const;
    boost::json::object summary() const;

private:
    // Of one instance.
    struct Row {
        const Layer& layer;
        std::string tiling, bound;
        double cycles, time_us, energy_j, cube_cycles, hbm_bytes;
    };

    double total(double Row::* figure) const;
    double share(const Row& row, double Row::* figure) const;
    double hbm_utilisation(double bytes, double time_us) const;
    std::string heading() const;

    const Workload& workload_;
    const ChipSpec& spec_;
    std::vector<Row> rows_;
};

}  // namespace ascsim::workloads
