// Pointers that know their memory, and the engine that holds one for a tensor.
#pragma once

#include "kernel_std.h"
#include "kernels/abi/port.h"

#pragma ascsim on_demand Te

namespace ascsim::api::te {

// The front end reads this argument when it infers a kernel's type.
template <Space kMemory>
struct Memory {
    static constexpr Space kSpace = kMemory;
};

// The translator erases __cbuf__ and its kin, so only the value of a plain pointer tells its memory.
using SomeMemory = Memory<Space::None>;

template <typename A, typename B>
inline constexpr bool kMayBeAlike = A::kSpace == B::kSpace || A::kSpace == Space::None || B::kSpace == Space::None;

// A small number is an offset in a local memory. Scales keep the address of their matrix, divided by 16.
template <typename Where, typename T>
T* pointer_to(std::uintptr_t address) {
    constexpr Space kSpace = Where::kSpace;
    if constexpr (kSpace != Space::GM && kSpace != Space::None && kSpace != Space::L0AScale &&
                  kSpace != Space::L0BScale) {
        address += address >> 32U == 0 ? port::window_of(kSpace) : 0;
    }
    return reinterpret_cast<T*>(address);
}

}  // namespace ascsim::api::te

namespace AscendC::Te {

namespace Location {
using GM = ascsim::api::te::Memory<ascsim::Space::GM>;
using UB = ascsim::api::te::Memory<ascsim::Space::UB>;
using L1 = ascsim::api::te::Memory<ascsim::Space::L1>;
using L0A = ascsim::api::te::Memory<ascsim::Space::L0A>;
using L0B = ascsim::api::te::Memory<ascsim::Space::L0B>;
using L0C = ascsim::api::te::Memory<ascsim::Space::L0C>;
using L0ScaleA = ascsim::api::te::Memory<ascsim::Space::L0AScale>;
using L0ScaleB = ascsim::api::te::Memory<ascsim::Space::L0BScale>;
using BIAS = ascsim::api::te::Memory<ascsim::Space::BT>;
using FIXBUF = ascsim::api::te::Memory<ascsim::Space::FB>;
}  // namespace Location

enum class CacheMode : std::uint8_t {
    CACHE_MODE_NORMAL = 0,
    CACHE_MODE_DISABLE = 4,
    CACHE_MODE_LAST,
    CACHE_MODE_PERSISTENT
};

template <typename T, typename P>
struct Pointer {
    T* ptr;
    P position;
};

// Its arithmetic counts elements, so two steps over a 4-bit type are one byte.
template <typename PtrPattern, typename Raw>
class HardwareMemPtr {
public:
    using ptrPattern = PtrPattern;
    using elementType = Std::remove_pointer_t<Raw>;
    using valueType = Std::remove_cv_t<elementType>;
    using reference = elementType&;

    constexpr HardwareMemPtr() = default;
    constexpr explicit HardwareMemPtr(Raw pointer) : pointer_(pointer) {}
    template <typename Other, typename = Std::enable_if_t<ascsim::api::te::kMayBeAlike<PtrPattern, Other>>>
    constexpr HardwareMemPtr(const HardwareMemPtr<Other, Raw>& other) : pointer_(other.Get()) {}

    constexpr Raw Get() const { return pointer_; }
    constexpr reference operator*() const { return *pointer_; }
    constexpr reference operator[](std::int64_t index) const { return *(*this + index); }
    constexpr HardwareMemPtr operator+(std::int64_t count) const {
        return HardwareMemPtr(pointer_ + (ascsim::api::kBits<valueType> == 4 ? count / 2 : count));
    }
    constexpr HardwareMemPtr operator-(std::int64_t count) const { return *this + -count; }
    constexpr HardwareMemPtr& operator+=(std::int64_t count) { return *this = *this + count; }
    constexpr bool operator==(const HardwareMemPtr& other) const { return pointer_ == other.pointer_; }
    constexpr bool operator!=(const HardwareMemPtr& other) const { return pointer_ != other.pointer_; }
    constexpr bool operator<(const HardwareMemPtr& other) const { return pointer_ < other.pointer_; }

private:
    Raw pointer_ = nullptr;
};

// `address` counts bytes.
template <typename PtrPattern, typename T, typename Address>
HardwareMemPtr<PtrPattern, T*> MakeMemPtr(Address address) {
    return HardwareMemPtr<PtrPattern, T*>(ascsim::api::te::pointer_to<PtrPattern, T>((std::uintptr_t)address));
}
// The empty pack keeps a call that names its element type away from these two.
template <typename PtrPattern = ascsim::api::te::SomeMemory, int&... kNone, typename T>
HardwareMemPtr<PtrPattern, T*> MakeMemPtr(T* pointer) {
    return MakeMemPtr<PtrPattern, T>(pointer);
}
template <typename PtrPattern = void, int&... kNone, typename Other, typename T>
auto MakeMemPtr(HardwareMemPtr<Other, T*> pointer) {
    return MakeMemPtr<Std::conditional_t<Std::is_void_v<PtrPattern>, Other, PtrPattern>, T>(pointer.Get());
}

template <typename Iterator>
class ViewEngine {
public:
    using iterator = Iterator;
    using reference = decltype(*Std::declval<Iterator>());
    using elementType = Std::remove_reference_t<reference>;
    using valueType = Std::remove_cv_t<elementType>;

    constexpr ViewEngine(iterator storage = {}) : storage_(storage) {}
    template <typename Other, typename = Std::enable_if_t<Std::is_convertible_v<Other, Iterator>>>
    constexpr ViewEngine(const ViewEngine<Other>& other) : storage_(other.Begin()), mode_(other.GetCacheMode()) {}

    constexpr const iterator& Begin() const { return storage_; }
    constexpr iterator& Begin() { return storage_; }
    constexpr std::uint8_t GetCacheMode() const { return mode_; }
    constexpr void SetCacheMode(CacheMode mode) { mode_ = static_cast<std::uint8_t>(mode); }

private:
    iterator storage_;
    std::uint8_t mode_ = 0;
};

}  // namespace AscendC::Te
