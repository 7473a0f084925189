#include "kernels/python/worker/arrays.h"

#include <sys/mman.h>

#include <boost/json/value.hpp>
#include <cstring>

#include "acl/acl.h"
#include "kernels/runtime/windows.h"
#include "models/spec/text.h"
#include "platforms/device/process.h"

namespace ascsim::worker {
namespace {

struct Place {
    explicit Place(const boost::json::value& entry)
        : offset(entry.at("offset").to_number<std::uint64_t>()),
          bytes(entry.at("bytes").to_number<std::uint64_t>()),
          is_fresh(entry.at("is_fresh").as_bool()) {}

    std::uint64_t offset;
    std::uint64_t bytes;
    bool is_fresh;
};

memory::Leases& leases_of_gm() {
    memory::Transaction probe;
    tlm::tlm_dmi grant;
    probe.prepare(false, Space::GM, {}, nullptr, 0);
    process::simulation().gm().grant(probe.payload, grant);
    return *probe.burst.response.leases;
}

}  // namespace

// Allocations start on a page.
class Arrays::Mapped {
public:
    Mapped(int file, const Place& where) : place(where) {
        if (aclrtMalloc(&data, place.bytes, ACL_MEM_MALLOC_HUGE_FIRST) != ACL_SUCCESS) {
            throw UsageError("the arrays do not fit in the chip's memory; raise hbm.size_bytes");
        }
        if (mmap(data, place.bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED | MAP_POPULATE, file,
                 static_cast<off_t>(place.offset)) == MAP_FAILED) {
            throw UsageError(std::string("cannot map an array into the chip's memory: ") + std::strerror(errno));
        }
        const std::uint64_t begin = runtime::locate(data).address;
        in_gm = {begin, begin + place.bytes};
    }
    Mapped(const Mapped&) = delete;
    Mapped& operator=(const Mapped&) = delete;
    ~Mapped() {
        mmap(data, place.bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_NORESERVE, -1, 0);
        aclrtFree(data);
    }

    const Place place;
    void* data = nullptr;
    isa::Interval in_gm;
    bool is_written = false;
};

Arrays::Arrays(int memory_file) : file_(memory_file), leases_(leases_of_gm()) {}

Arrays::~Arrays() {
    for (const std::size_t slot : slots_) {
        leases_.release(slot);
    }
}

void Arrays::place(const boost::json::array& places) {
    // Mapping costs as much as copying, so an allocation stays for the next launch if that has one like it.
    arrays_.resize(places.size());
    for (std::size_t i = 0; i < places.size(); ++i) {
        const Place wanted(places[i]);
        if (arrays_[i] != nullptr &&
            (wanted.is_fresh || wanted.offset != arrays_[i]->place.offset || wanted.bytes != arrays_[i]->place.bytes)) {
            arrays_[i].reset();
        }
    }
    for (std::size_t i = 0; i < places.size(); ++i) {
        const Place wanted(places[i]);
        if (arrays_[i] == nullptr) {
            arrays_[i] = std::make_unique<Mapped>(file_, wanted);
        }
        if (!wanted.is_fresh) {
            process::simulation().environment().observers.publish<&isa::Observer::host_wrote>(arrays_[i]->in_gm);
        }
        if (i == slots_.size()) {
            slots_.push_back(leases_.enrol(*this));
        }
        arrays_[i]->is_written = false;
        leases_.release(slots_[i]);
        leases_.extend(slots_[i], arrays_[i]->in_gm);
    }
}

void* Arrays::address(const boost::json::value& pointer) const {
    return static_cast<char*>(arrays_.at(pointer.at("array").to_number<std::size_t>())->data) +
           pointer.at("offset").to_number<std::size_t>();
}

void Arrays::bytes_will_change(const memory::Leases& /*leases*/, const isa::Region& region, std::uint64_t /*serial*/) {
    for (std::size_t i = 0; i < arrays_.size(); ++i) {
        if (arrays_[i] != nullptr && arrays_[i]->in_gm.overlaps(region.hull())) {
            arrays_[i]->is_written = true;
            leases_.release(slots_[i]);
        }
    }
}

boost::json::array Arrays::hand_back() {
    leases_.settle();
    boost::json::array written;
    for (std::size_t i = 0; i < arrays_.size(); ++i) {
        leases_.release(slots_[i]);
        if (arrays_[i]->is_written) {
            written.push_back(i);
            // Python gets all of it back, so the checker has to hear of that.
            process::run([&](Simulation& simulation) {
                simulation.environment().observers.publish<&isa::Observer::host_read>(arrays_[i]->in_gm,
                                                                                      isa::Issuer{0, 0, isa::kHost});
            });
        }
    }
    return written;
}

}  // namespace ascsim::worker
