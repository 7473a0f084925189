// Tells the checker who has set a mode that outlasts the kernel. The host runtime implements it.
#pragma once

namespace ascsim::port {

void note_atomic_mode();

}  // namespace ascsim::port
