#include "lib/tile/discard.h"

#include "kernels/abi/port.h"

namespace ascsim::tile {

void Discard(std::uint64_t address, std::uint64_t bytes, std::uint64_t rows, std::uint64_t pitch) {
    for (std::uint64_t row = 0; row < rows; ++row) {
        port::buffer_event({port::BufferEvent::Kind::Discard, Space::UB, 0, address + row * pitch, bytes});
    }
}

}  // namespace ascsim::tile
