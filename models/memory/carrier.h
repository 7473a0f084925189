// A payload that lives beside its mandatory extension. TLM keeps extensions in a table on the heap, which has usually
// left the host's cache when the next module asks for it.
#pragma once

#include <tlm>
#include <typeinfo>

namespace ascsim::memory {

// As the first base class, it lies in the same line of that cache as the payload's type.
template <typename Extension>
struct Carried {
    explicit Carried(Extension& carried) : extension(carried) {}
    virtual ~Carried() = default;

    Extension& extension;
};

template <typename Extension>
class Carrier final : private Carried<Extension>, public tlm::tlm_generic_payload {
public:
    explicit Carrier(Extension& carried) : Carried<Extension>(carried) { set_extension(&carried); }
    // The payload would delete it.
    ~Carrier() override { clear_extension(&this->extension); }

    // Of any payload that has one.
    static Extension& extension_of(const tlm::tlm_generic_payload& payload) {
        return typeid(payload) == typeid(Carrier) ? static_cast<const Carrier&>(payload).extension
                                                  : *payload.get_extension<Extension>();
    }
};

}  // namespace ascsim::memory
