#include "models/cosim/port.h"

namespace ascsim::cosim {

Pin Channel::carry(Pin pin) {
    if (pin.present()) {
        payload_.push_back(pin);
        offered_.resize(offered_.size() + pin.bytes());
    }
    return pin;
}

bool Channel::sample_stalled() {
    if (!valid_.high()) {
        throw Violation(Violation::Kind::Protocol,
                        std::string("lowers ") + valid_.name() + " before " + ready_.name() + " has taken the offer");
    }
    std::uint8_t* offered = offered_.data();
    for (const Pin& pin : payload_) {
        if (!waiting_) {
            std::memcpy(offered, pin.data(), pin.bytes());
        } else if (std::memcmp(offered, pin.data(), pin.bytes()) != 0) {
            throw Violation(Violation::Kind::Protocol, std::string("changes ") + pin.name() + " while " +
                                                           valid_.name() + " waits for " + ready_.name());
        }
        offered += pin.bytes();
    }
    waiting_ = !ready_.high();
    return !waiting_;
}

}  // namespace ascsim::cosim
