// A payload that lives beside its mandatory extension. TLM keeps extensions in a table on the heap, which has usually
// left the host's cache when the next module asks for it.
#pragma once

#include <tlm>
#include <typeinfo>

namespace ascsim::memory {

template <typename Extension>
class Carrier final : public tlm::tlm_generic_payload {
public:
    explicit Carrier(Extension& extension) : extension_(extension) { set_extension(&extension); }
    // The base class would delete it.
    ~Carrier() override { clear_extension(&extension_); }

    // Of any payload that has one.
    static Extension& extension_of(const tlm::tlm_generic_payload& payload) {
        return typeid(payload) == typeid(Carrier) ? static_cast<const Carrier&>(payload).extension_
                                                  : *payload.get_extension<Extension>();
    }

private:
    Extension& extension_;
};

}  // namespace ascsim::memory
