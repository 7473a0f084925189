// The tensors behind the raw pointers that intrinsics take. They get no automatic sync.
#pragma once

#include "kernel_tensor.h"

#pragma ascsim on_demand raw_tensor raw_place raw_global raw_operand

namespace ascsim::api {

// Kernels also write a bare offset as a pointer: (__ubuf__ T*)0.
template <typename T>
AscendC::LocalTensor<T> raw_tensor(const T* pointer, Space space = Space::UB) {
    isa::Operand place = port::operand_at(pointer, DataType::None);
    place.space = place.space == Space::None && place.address >> 32U == 0 ? space : place.space;
    return AscendC::LocalTensor<T>({place});
}

template <typename T>
isa::Operand raw_place(const T* pointer, Space space = Space::UB) {
    return raw_tensor(pointer, space).operand();
}

template <typename T>
isa::Operand raw_global(const T* pointer) {
    return port::operand_at(pointer, type_of<T>());
}

inline isa::Operand raw_operand(const void* pointer, Space space) {
    return space == Space::GM ? port::operand_at(pointer, DataType::UInt8)
                              : raw_place(static_cast<const std::uint8_t*>(pointer), space);
}

}  // namespace ascsim::api
