#include <cmath>
#include <limits>
#include <vector>

#include "models/execute/repeat.h"
#include "models/isa/families/reduce_layout.h"

namespace ascsim::execute {
namespace {

using isa::ReduceOutput;
using isa::Reduction;

constexpr std::uint32_t kMaxLanes = 128;

// Value is wide enough to hold any element exactly: float, int64_t or uint64_t.
template <typename Value, DataType kValueType>
class Reducer {
public:
    explicit Reducer(const Context& context)
        : context_(context),
          in_(context.instruction),
          lanes_(in_, 0b10),
          variant_(isa::ReduceVariant::of(lanes_.params().variant)),
          type_(in_.operands[0].type),
          saturate_(is_float(type_) && saturates(in_.mode, type_)) {}

    void run() { in_.opcode < isa::kReduceSum ? run_partial() : run_total(); }

private:
    struct Result {
        Value value;
        std::uint64_t index;
    };

    Value neutral() const {
        using Limits = std::numeric_limits<Value>;
        if (variant_.reduction == Reduction::Sum) {
            return 0;
        }
        return variant_.reduction == Reduction::Max ? (Limits::has_infinity ? -Limits::infinity() : Limits::lowest())
                                                    : (Limits::has_infinity ? Limits::infinity() : Limits::max());
    }

    // The first NaN wins, and so does the first of equal values.
    bool beats(Value candidate, Value best) const {
        return !std::isnan(best) &&
               (std::isnan(candidate) || (variant_.reduction == Reduction::Max ? candidate > best : candidate < best));
    }

    static Value sum(Value a, Value b) {
        if constexpr (std::is_integral_v<Value>) {
            return static_cast<Value>(static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b));
        } else {
            return a + b;
        }
    }

    // Every partial sum of halves is a half.
    void round(Value* values, std::uint32_t count) const {
        if (type_ == DataType::Half) {
            std::uint16_t narrow[kMaxLanes];
            numerics::convert(narrow, type_, values, kValueType, count, Rounding::NearestEven, saturate_);
            numerics::convert(values, kValueType, narrow, type_, count);
        }
    }

    // Adds neighbours until each group of `width` lanes is one value.
    void add_tree(Value* values, std::uint32_t width) const {
        for (std::uint32_t count = lanes_.per_repeat() / 2; width > 1; width /= 2, count /= 2) {
            for (std::size_t i = 0; i < count; ++i) {
                values[i] = sum(values[2 * i], values[2 * i + 1]);
            }
            round(values, count);
        }
    }

    void load(std::uint64_t repeat, Value* values) const {
        Repeat source;
        source.load(context_, lanes_, 1, repeat);
        numerics::convert(values, kValueType, source.bytes, in_.operands[1].type, lanes_.per_repeat());
    }

    // One result for each `width` lanes of a repeat.
    void reduce(std::uint64_t repeat, std::uint32_t width, Result* results) const {
        Value values[kMaxLanes];
        load(repeat, values);
        const std::uint32_t count = lanes_.per_repeat() / width;
        if (variant_.reduction == Reduction::Sum) {
            add_tree(values, width);
            std::transform(values, values + count, results, [](Value value) { return Result{value, 0}; });
            return;
        }
        std::fill_n(results, count, Result{neutral(), UINT64_MAX});
        lanes_.for_each_piece(repeat, width, [&](std::uint32_t lane, std::uint32_t end) {
            for (Result& best = results[lane / width]; lane < end; ++lane) {
                if (best.index == UINT64_MAX || beats(values[lane], best.value)) {
                    best = {values[lane], lane};
                }
            }
        });
        // A saturated NaN is 0 by the time that the repeats are compared.
        for (std::uint32_t i = 0; i < count && saturate_; ++i) {
            round(&results[i].value, 1);
        }
    }

    void store(std::uint8_t* place, const Result& result, ReduceOutput output) const {
        output = variant_.reduction == Reduction::Sum ? ReduceOutput::Value : output;
        if (output == ReduceOutput::Index) {
            numerics::store_element(place, DataType::UInt32, 0, result.index);
            return;
        }
        const std::size_t slot = output == ReduceOutput::IndexValue ? 1 : 0;
        numerics::convert(place + bytes_of(type_, slot), type_, &result.value, kValueType, 1, Rounding::NearestEven,
                          saturate_);
        if (output != ReduceOutput::Value) {
            numerics::store_element(place, type_, 1 - slot, result.index);
        }
    }

    // Keeps the better of the results so far and of one more repeat.
    void keep_best(Result& best, const Result& result, std::uint64_t repeat) const {
        if (repeat == 0 || beats(result.value, best.value)) {
            best = {result.value, repeat * lanes_.per_repeat() + result.index};
        }
    }

    void store_register(const Result& result) const {
        if (const std::uint8_t operand = isa::register_operand(in_); in_.operands[operand].present()) {
            std::uint8_t* place = context_.start_of(operand);
            std::fill_n(place, variant_.reduction == Reduction::Sum ? isa::kSumRegisterBytes : 0, 0);
            store(place, result, ReduceOutput::ValueIndex);
        }
    }

    void run_partial() const {
        const std::uint32_t width = isa::lanes_per_result(in_, lanes_);
        const std::uint64_t size = variant_.bytes(type_);
        const bool fills = isa::fills_unused_results(in_, lanes_, context_.spec);
        Result best{};
        for (std::uint64_t repeat = 0; repeat < lanes_.repeats(); ++repeat) {
            Result results[kMaxLanes / 2];
            reduce(repeat, width, results);
            keep_best(best, results[0], repeat);
            std::uint8_t* row = context_.start_of(0) + repeat * lanes_.params().repeat_stride[0];
            const auto store_results = [&](std::uint32_t first, std::uint32_t end) {
                for (; first < end; ++first) {
                    store(row + first * size, results[first], variant_.output);
                }
            };
            fills ? store_results(0, lanes_.per_repeat() / width)
                  : isa::for_each_result(lanes_, repeat, width, store_results);
        }
        store_register(best);
    }

    Value add_lanes_first() const {
        Value total[kMaxLanes];
        load(0, total);
        for (std::uint64_t repeat = 1; repeat < lanes_.repeats(); ++repeat) {
            Value values[kMaxLanes];
            load(repeat, values);
            std::transform(total, total + lanes_.per_repeat(), values, total, sum);
            round(total, lanes_.per_repeat());
        }
        add_tree(total, lanes_.per_repeat());
        return total[0];
    }

    Value add_results(const std::vector<Result>& results) const {
        std::vector<Value> sums(results.size());
        std::transform(results.begin(), results.end(), sums.begin(), [](const Result& result) { return result.value; });
        if (variant_.order == isa::SumOrder::Sequence) {
            for (std::size_t i = 1; i < sums.size(); ++i) {
                sums[0] = sum(sums[0], sums[i]);
                round(sums.data(), 1);
            }
            return sums[0];
        }
        const std::uint32_t width = lanes_.per_repeat();
        while (sums.size() > 1) {
            const std::size_t groups = ceil_div(sums.size(), width);
            sums.resize(groups * width);
            for (std::size_t group = 0; group < groups; ++group) {
                add_tree(&sums[group * width], width);
                sums[group] = sums[group * width];
            }
            sums.resize(groups);
        }
        return sums[0];
    }

    void run_total() const {
        std::vector<Result> results(lanes_.repeats());
        Result total{};
        for (std::uint64_t repeat = 0; repeat < results.size(); ++repeat) {
            reduce(repeat, lanes_.per_repeat(), &results[repeat]);
            keep_best(total, results[repeat], repeat);
        }
        const bool is_sum = variant_.reduction == Reduction::Sum;
        if (is_sum) {
            total.value = variant_.order == isa::SumOrder::LanesFirst ? add_lanes_first() : add_results(results);
        }
        for (std::size_t i = 0; i < results.size() && in_.operands[2].present(); ++i) {
            store(context_.start_of(2) + bytes_of(type_, is_sum ? i : 2 * i), results[i], ReduceOutput::ValueIndex);
        }
        store(context_.start_of(0), total, variant_.output);
        store_register(total);
    }

    const Context& context_;
    const isa::Instruction& in_;
    const isa::Lanes lanes_;
    const isa::ReduceVariant variant_;
    const DataType type_;
    const bool saturate_;
};

void run_reduce(Context& context) {
    const DataType type = context.instruction.operands[1].type;
    if (is_float(type)) {
        Reducer<float, DataType::Float>(context).run();
    } else if (is_signed_integer(type)) {
        Reducer<std::int64_t, DataType::Int64>(context).run();
    } else {
        Reducer<std::uint64_t, DataType::UInt64>(context).run();
    }
}

const Registration kRegistration{isa::Family::Reduce, run_reduce};

}  // namespace
}  // namespace ascsim::execute
