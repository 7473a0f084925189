// Printing a register from a vector function.
#pragma once

#include "kernel_operator_dump_tensor_intf.h"
#include "kernel_operator_sys_var_intf.h"
#include "kernel_reg_api.h"

#if defined(ASCSIM_PRODUCT) && ASCSIM_ARCH == 3510
#pragma ascsim on_demand asc_dump_reg asc_dump

// As on silicon, the register passes through the reserved top of UB.
template <typename T, typename Register>
void asc_dump_reg(Register& input, std::uint32_t label, std::uint32_t count) {
    using namespace AscendC::Reg;
    constexpr std::uint32_t kLanes = AscendC::GetVecLen() / sizeof(T);
    const auto size = static_cast<std::uintptr_t>(ascsim::port::platform_number("ub.size_bytes"));
    T* spare = reinterpret_cast<T*>(ascsim::port::window_of(ascsim::Space::UB) + size) - kLanes;
    MaskReg all = CreateMask<T>();
    StoreAlign(spare, input, all);
    LocalMemBar<MemType::VEC_STORE, MemType::SCALAR_LOAD>();
    asc_dump_ubuf(spare, label, count < kLanes ? count : kLanes);
    LocalMemBar<MemType::SCALAR_LOAD, MemType::VEC_STORE>();
    LocalMemBar<MemType::VEC_STORE, MemType::VEC_STORE>();
}

template <typename T, typename Register, typename = typename Register::ActualT>
void asc_dump(Register& input, std::uint32_t label, std::uint32_t count) {
    asc_dump_reg<T>(input, label, count);
}
#endif
