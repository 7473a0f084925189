#include "models/execute/batch.h"

#include "models/execute/prefetch.h"
#include "models/isa/moves.h"

namespace ascsim::execute {

void Batch::add(const isa::Instruction& instruction, const isa::Description& description, Extras extras,
                const Bases& bases) {
    for (const isa::Move& move : description.moves) {
        order_.push_back(extras.idle != nullptr ? Kind::ComparedMove : Kind::Move);
        moves_.push_back(locate(move, instruction, bases));
    }
    if (extras.idle != nullptr) {
        idle_.push_back(extras.idle);
    }
    if (!description.moves.empty()) {
        return;
    }
    order_.push_back(extras.call != nullptr ? Kind::Function : Kind::Instruction);
    jobs_.push_back({instruction, &bases, description.accesses.size()});
    accesses_.insert(accesses_.end(), description.accesses.begin(), description.accesses.end());
    if (extras.call != nullptr) {
        calls_.push_back(*extras.call);
    }
}

void Batch::run(const ChipSpec& spec) {
    prefetch(moves_.data(), moves_.size());
    prefetch(jobs_.data(), jobs_.size());
    prefetch(accesses_.data(), accesses_.size());
    thread_local isa::Description description;
    const isa::Move* move = moves_.data();
    bool* const* idle = idle_.data();
    const Job* job = jobs_.data();
    const isa::Access* accesses = accesses_.data();
    const MicroCall* call = calls_.data();
    for (const Kind kind : order_) {
        if (kind == Kind::ComparedMove) {
            **idle++ = isa::changes_nothing(*move);
        }
        if (kind <= Kind::ComparedMove) {
            execute::run(*move++);
            continue;
        }
        description.accesses.assign(accesses, accesses + job->accesses);
        accesses += job->accesses;
        for (const isa::Access& access : description.accesses) {
            if (access.space == Space::GM) {
                prefetch_operand(access, *job->bases);
            }
        }
        Context context(spec, *job->bases, job->instruction, description, kind == Kind::Function ? call++ : nullptr);
        execute::run(context);
        ++job;
    }
    order_.clear();
    moves_.clear();
    idle_.clear();
    jobs_.clear();
    accesses_.clear();
    calls_.clear();
}

}  // namespace ascsim::execute
