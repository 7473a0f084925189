// Atomic copies into GM, and the scalar unit's atomics.
#pragma once

#include "kernel_tensor.h"

#pragma ascsim on_demand set_atomic SetAtomic* DisableDmaAtomic SetStoreAtomicConfig GetStoreAtomicConfig Atomic*

namespace ascsim::api {

void set_atomic(const char* call, isa::AtomicOp op, DataType type);
std::uint16_t& store_atomic_type();

template <typename T>
T exchange(isa::Opcode opcode, T* address, T value, T expected = {}) {
    T values[] = {value, expected};
    port::scalar_access(opcode, port::operand_at(address, type_of<T>()), values, sizeof(T));
    return values[0];
}

}  // namespace ascsim::api

namespace AscendC {

template <typename T>
void SetAtomicAdd() {
    ascsim::api::set_atomic("SetAtomicAdd", ascsim::isa::AtomicOp::Add, ascsim::api::type_of<T>());
}
template <typename T>
void SetAtomicMax() {
    ascsim::api::set_atomic("SetAtomicMax", ascsim::isa::AtomicOp::Max, ascsim::api::type_of<T>());
}
template <typename T>
void SetAtomicMin() {
    ascsim::api::set_atomic("SetAtomicMin", ascsim::isa::AtomicOp::Min, ascsim::api::type_of<T>());
}
template <typename T>
void SetAtomicType() {
    ascsim::api::set_atomic("SetAtomicType", ascsim::port::mode().atomic, ascsim::api::type_of<T>());
}
void DisableDmaAtomic();
inline void SetAtomicNone() { DisableDmaAtomic(); }

enum class AtomicDtype : std::uint8_t {
    ATOMIC_NONE,
    ATOMIC_F32,
    ATOMIC_F16,
    ATOMIC_S16,
    ATOMIC_S32,
    ATOMIC_S8,
    ATOMIC_BF16
};
enum class AtomicOp : std::uint8_t { ATOMIC_SUM };

// A register of its own: it does not change what copies do.
template <AtomicDtype kType, AtomicOp kOperation>
void SetStoreAtomicConfig() {
    ascsim::api::store_atomic_type() = static_cast<std::uint16_t>(kType);
}
inline void GetStoreAtomicConfig(std::uint16_t& type, std::uint16_t& operation) {
    type = ascsim::api::store_atomic_type();
    operation = static_cast<std::uint16_t>(AtomicOp::ATOMIC_SUM);
}

template <typename T>
T AtomicAdd(T* address, ascsim::api::ScalarOf<T> value) {
    return ascsim::api::exchange(ascsim::isa::kAtomicAdd, address, value);
}
template <typename T>
T AtomicMax(T* address, ascsim::api::ScalarOf<T> value) {
    return ascsim::api::exchange(ascsim::isa::kAtomicMax, address, value);
}
template <typename T>
T AtomicMin(T* address, ascsim::api::ScalarOf<T> value) {
    return ascsim::api::exchange(ascsim::isa::kAtomicMin, address, value);
}
template <typename T>
T AtomicExch(T* address, ascsim::api::ScalarOf<T> value) {
    return ascsim::api::exchange(ascsim::isa::kAtomicExchange, address, value);
}
template <typename T>
T AtomicCas(T* address, ascsim::api::ScalarOf<T> expected, ascsim::api::ScalarOf<T> value) {
    return ascsim::api::exchange(ascsim::isa::kAtomicCas, address, value, expected);
}

}  // namespace AscendC
