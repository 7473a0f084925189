// What a rule makes of the labelled bytes that it has data flow follow.
#pragma once

#include "models/check/shadow_memory.h"
#include "models/isa/fault.h"
#include "models/spec/names.h"

namespace ascsim::check {

// An instruction or a micro-operation, and bytes that it uses.
struct Use {
    isa::Issuer issuer;
    const char* name = "";
    Pipe pipe = Pipe::None;
    Space space = Space::None;  // none for a register
    isa::Interval bytes;
};

class FlowPolicy {
public:
    virtual ~FlowPolicy() = default;

    // Where it is not known which sources feed which results: whether any labelled source labels all of them, or only
    // an operand that is labelled throughout.
    virtual bool is_cautious() const = 0;
    // What a local memory holds when a block begins.
    virtual Label initial(Space /*space*/) const { return kClean; }
    // The label of a result that is computed from these source bytes.
    virtual Label computed(const Use& /*use*/, Label label) { return label; }
    // The scalar unit loads these bytes. `whole` says that all bytes of the load have a label.
    virtual void loaded(const Use& use, Label label, bool whole) = 0;
    // These bytes of GM are written, and keep the returned label. `padding` is less than a block at the end of a row.
    virtual Label stored(const Use& use, Label label, bool padding) = 0;
};

}  // namespace ascsim::check
