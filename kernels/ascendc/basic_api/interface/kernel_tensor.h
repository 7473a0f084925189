// LocalTensor, GlobalTensor and static allocation.
#pragma once

#include "kernel_position.h"
#include "kernel_prelude.h"
#include "kernel_shape_info.h"
#include "kernels/abi/element_port.h"
#include "models/isa/families/scalar.h"

namespace AscendC {

using QuePosition = TPosition;
enum class Hardware : std::uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };
enum class CacheMode : std::uint8_t {
    CACHE_MODE_DISABLE,
    CACHE_MODE_NORMAL,
    CACHE_MODE_LAST,
    CACHE_MODE_PERSISTENT = 4
};
enum class CacheRwMode : std::uint8_t { READ = 1, WRITE = 2, RW = 3 };
using TTagType = std::int32_t;
using TBufHandle = std::uint8_t*;

}  // namespace AscendC

namespace ascsim::api {

// A local tensor without its element type.
struct LocalView {
    isa::Operand place;
    std::uint32_t bytes = 0;
    AscendC::TPosition position = AscendC::TPosition::MAX;
};

LocalView place_tensor(AscendC::TPosition position, std::uint32_t address, std::uint64_t bytes);
// For fields that a kernel has set one by one. It may leave out the length, or give the position last.
LocalView moved_tensor(AscendC::TPosition position, std::uint32_t address, std::uint32_t bytes);
// Takes the next bytes after `cursor`, which it advances.
LocalView allocate_tensor(AscendC::TPosition position, Space space, std::uint32_t& cursor, std::uint64_t bytes);
void require_position_in(AscendC::TPosition position, Space space);
// Where dynamic allocation starts: after the static arrays.
std::uint32_t static_end(Space space);
std::uint32_t first_unused(Space space);
// The static arrays, and the launch's dynamic part.
std::uint64_t declared_ub_bytes();

// What no allocator of this block has handed out, as a temporary buffer.
LocalView stack_buffer(AscendC::TPosition position);
void forget_allocations();

// A tag stays with the memory, so it passes through a queue.
AscendC::TTagType& user_tag(const LocalView& tensor);
// Tensors share one lasting copy of each shape, which keeps them small.
const AscendC::ShapeInfo* keep_shape(const AscendC::ShapeInfo& shape);
void print_tensor(const isa::Operand& place, std::uint32_t count);
int write_tensor(const isa::Operand& place, std::uint32_t bytes, const char* path);

template <typename T>
T load_element(const isa::Operand& place) {
    T value;
    port::scalar_access(isa::kScalarLoad, place, &value, sizeof value);
    return value;
}

template <typename T>
void store_element(const isa::Operand& place, T value) {
    port::scalar_access(isa::kScalarStore, place, &value, sizeof value);
}

template <typename T>
T& element_at(const isa::Operand& place) {
    if (!place.present()) {
        load_element<T>(place);  // reports a tensor that has no memory
    }
    return *static_cast<T*>(port::name_element(place, sizeof(T)));
}

}  // namespace ascsim::api

namespace AscendC {

// Where a local tensor lies. Kernels read and write the first four fields.
struct TBuffAddr {
    TBuffAddr() = default;
    constexpr TBuffAddr(std::uint32_t bytes, std::uint32_t address = 0, TBufHandle handle = nullptr,
                        std::uint8_t position = 0)
        : dataLen(bytes), bufferAddr(address), bufferHandle(handle), logicPos(position) {}
    explicit TBuffAddr(const ascsim::api::LocalView& view)
        : dataLen(view.bytes),
          bufferAddr(static_cast<std::uint32_t>(view.place.address)),
          bufferHandle(reinterpret_cast<TBufHandle>(std::uintptr_t{view.place.buffer})),
          logicPos(static_cast<std::uint8_t>(view.position)),
          position(view.position),
          place(view.place) {}

    // A tensor that the kernel has moved by hand no longer lies in the buffer that it came from.
    ascsim::api::LocalView view() const {
        if (static_cast<TPosition>(logicPos) != position || bufferAddr != static_cast<std::uint32_t>(place.address)) {
            return ascsim::api::moved_tensor(static_cast<TPosition>(logicPos), bufferAddr, dataLen);
        }
        return {place, dataLen, position};
    }

    std::uint32_t dataLen = 0;  // bytes
    std::uint32_t bufferAddr = 0;
    TBufHandle bufferHandle = nullptr;
    std::uint8_t logicPos = static_cast<std::uint8_t>(TPosition::MAX);

    // For ascsim's own headers: what the fields above stood for when the library last set them.
    TPosition position = TPosition::MAX;
    ascsim::isa::Operand place;
};

template <typename T>
class LocalTensor {
public:
    using PrimType = PrimT<T>;

    LocalTensor() = default;
    LocalTensor(TPosition position, std::uint32_t address, std::uint32_t count)
        : address_(ascsim::api::place_tensor(position, address, ascsim::api::byte_count<T>(count))) {
        // Programs count fp4x2 both in values and in pairs, so only bytes beyond both readings are out of bounds.
        if constexpr (ascsim::api::kBits<T> == 4 && ascsim::api::type_of<T>() != ascsim::DataType::Int4) {
            address_.place.tensor_end += address_.dataLen;
        }
    }
    // A TensorTrait has the position and the size.
    template <typename Trait = T, typename Sizes = typename Trait::LiteLayoutType>
    explicit LocalTensor(std::uint32_t address, const Sizes& sizes = {})
        : LocalTensor(Trait::tPos, address, sizes.GetSize()) {}
    explicit LocalTensor(const ascsim::api::LocalView& view) : address_(view) {}
    explicit LocalTensor(const TBuffAddr& address) : address_(address) {}

    // dst = a + b and the like.
    template <typename Expression, typename = typename Expression::IsTensorExpression>
    void operator=(const Expression& expression) const {
        expression.assign_to(*this);
    }

    LocalTensor operator[](std::uint32_t offset) const {
        LocalTensor part = *this;
        const auto bytes = static_cast<std::uint32_t>(ascsim::api::byte_count<T>(offset));
        part.address_.bufferAddr += bytes;
        part.address_.place.address = static_cast<std::uint32_t>(address_.place.address + bytes);
        part.address_.dataLen = bytes < address_.dataLen ? address_.dataLen - bytes : 0;
        return part;
    }
    PrimType& operator()(std::uint32_t index) const {
        return ascsim::api::element_at<PrimType>((*this)[index].operand());
    }
    PrimType GetValue(std::uint32_t index) const {
        return ascsim::api::load_element<PrimType>((*this)[index].operand());
    }
    template <typename U>
    void SetValue(std::uint32_t index, U value) const {
        ascsim::api::store_element((*this)[index].operand(), static_cast<PrimType>(value));
    }

    std::uint64_t GetPhyAddr(std::uint32_t offset = 0) const {
        return ascsim::port::window_of(view().place.space) + (*this)[offset].address_.bufferAddr;
    }
    std::uint32_t GetSize() const {
        return static_cast<std::uint32_t>(std::int64_t{address_.dataLen} * 8 / ascsim::api::kBits<T>);
    }
    std::uint32_t GetLength() const { return address_.dataLen; }
    std::int32_t GetPosition() const { return address_.logicPos; }
    void SetSize(std::uint32_t count) { SetBufferLen(static_cast<std::uint32_t>(ascsim::api::byte_count<T>(count))); }
    void SetBufferLen(std::uint32_t bytes) { address_.dataLen = bytes; }
    template <typename U>
    LocalTensor<U> ReinterpretCast() const {
        return LocalTensor<U>(address_);
    }
    template <typename U>
    void SetAddrWithOffset(const LocalTensor<U>& base, std::uint32_t offset) {
        address_ = base[offset].address_;
    }
    void SetAddr(const TBuffAddr& address) { address_ = TBuffAddr(address.view()); }
    // Keeps the position.
    void InitBuffer(std::uint32_t address, std::uint32_t count) {
        address_ = TBuffAddr(ascsim::api::moved_tensor(static_cast<TPosition>(address_.logicPos), address,
                                                       ascsim::api::byte_count<T>(count)));
    }
    TBufHandle GetBufferHandle() const { return address_.bufferHandle; }
    void SetUserTag(TTagType tag) const { ascsim::api::user_tag(view()) = tag; }
    TTagType GetUserTag() const { return ascsim::api::user_tag(view()); }
    void SetShapeInfo(const ShapeInfo& shape) { shape_ = ascsim::api::keep_shape(shape); }
    ShapeInfo GetShapeInfo() const { return shape_ != nullptr ? *shape_ : ShapeInfo(); }
    void Print() const { Print(GetSize()); }
    void Print(std::uint32_t count) const { ascsim::api::print_tensor(operand(), count); }
    std::int32_t ToFile(const char* path) const { return ascsim::api::write_tensor(operand(), address_.dataLen, path); }
    template <typename String>
    std::int32_t ToFile(const String& path) const {
        return ToFile(path.c_str());
    }

    // For ascsim's own headers.
    ascsim::api::LocalView view() const { return address_.view(); }
    ascsim::isa::Operand operand() const {
        ascsim::isa::Operand place = view().place;
        place.type = ascsim::api::type_of<T>();
        return place;
    }

    TBuffAddr address_;

private:
    const ShapeInfo* shape_ = nullptr;
};

template <typename T>
class GlobalTensor {
public:
    using PrimType = PrimT<T>;

    void SetGlobalBuffer(PrimType* pointer, std::uint64_t count = 0) {
        address_ = pointer;
        bufferSize_ = count;
    }
    GlobalTensor operator[](std::uint64_t offset) const {
        GlobalTensor part = *this;
        part.address_ = GetPhyAddr(offset);
        part.bufferSize_ = offset < bufferSize_ ? bufferSize_ - offset : 0;
        return part;
    }
    PrimType& operator()(std::uint64_t index) const {
        return ascsim::api::element_at<PrimType>((*this)[index].operand());
    }
    PrimType GetValue(std::uint64_t index) const {
        const ascsim::isa::Operand place = (*this)[index].operand();
        if constexpr (std::is_integral_v<PrimType>) {
            return static_cast<PrimType>(ascsim_load_element(&place, sizeof(PrimType)).bits);
        } else {
            return ascsim::api::load_element<PrimType>(place);
        }
    }
    void SetValue(std::uint64_t index, PrimType value) const {
        // The compiler's automatic synchronisation does not cover this call.
        ascsim::isa::Operand place = (*this)[index].operand();
        place.flags &= ~ascsim::isa::Operand::kTensor;
        ascsim::api::store_element(place, value);
    }

    const PrimType* GetPhyAddr() const { return address_; }
    PrimType* GetPhyAddr(std::uint64_t offset) const {
        return reinterpret_cast<PrimType*>(reinterpret_cast<std::uintptr_t>(address_) +
                                           ascsim::api::byte_count<T>(static_cast<std::int64_t>(offset)));
    }
    std::uint64_t GetSize() const { return bufferSize_; }
    void SetShapeInfo(const ShapeInfo& shape) { shape_ = ascsim::api::keep_shape(shape); }
    ShapeInfo GetShapeInfo() const { return shape_ != nullptr ? *shape_ : ShapeInfo(); }
    template <typename U>
    GlobalTensor<U> ReinterpretCast() const {
        GlobalTensor<U> cast;
        cast.SetGlobalBuffer((PrimT<U>*)address_, bufferSize_ * ascsim::api::kBits<T> / ascsim::api::kBits<U>);
        cast.SetL2CacheHint(bypass_l2_ ? CacheMode::CACHE_MODE_DISABLE : CacheMode::CACHE_MODE_NORMAL);
        return cast;
    }
    template <CacheRwMode kAccess = CacheRwMode::RW>
    void SetL2CacheHint(CacheMode mode) {
        bypass_l2_ = mode == CacheMode::CACHE_MODE_DISABLE;
    }

    // For ascsim's own headers.
    ascsim::isa::Operand operand() const {
        ascsim::isa::Operand place = ascsim::port::operand_at(address_, ascsim::api::type_of<T>());
        place.flags = ascsim::isa::Operand::kTensor | (bypass_l2_ ? ascsim::isa::Operand::kBypassL2 : 0);
        return place;
    }

    PrimType* address_ = nullptr;
    std::uint64_t bufferSize_ = 0;  // elements

private:
    const ShapeInfo* shape_ = nullptr;
    bool bypass_l2_ = false;
};

template <Hardware kMemory = Hardware::UB>
class LocalMemAllocator {
public:
    LocalMemAllocator() : cursor_(ascsim::api::static_end(kSpace)) {}

    template <TPosition kPosition, typename T>
    LocalTensor<T> Alloc(std::uint32_t count) {
        if constexpr (kPosition != kUsualPosition[static_cast<int>(kMemory)]) {
            ascsim::api::require_position_in(kPosition, kSpace);
        }
        return LocalTensor<T>(
            ascsim::api::allocate_tensor(kPosition, kSpace, cursor_, ascsim::api::byte_count<T>(count)));
    }
    template <TPosition kPosition, typename T, std::uint32_t kCount>
    LocalTensor<T> Alloc() {
        return Alloc<kPosition, T>(kCount);
    }
    template <typename T>
    LocalTensor<T> Alloc(std::uint32_t count) {
        constexpr TPosition kPosition = kUsualPosition[static_cast<int>(kMemory)];
        return Alloc<kPosition, T>(count);
    }
    template <typename T, std::uint32_t kCount>
    LocalTensor<T> Alloc() {
        return Alloc<T>(kCount);
    }
    template <typename Trait>
    LocalTensor<Trait> Alloc(const typename Trait::LiteLayoutType& sizes = {}) {
        return Alloc<Trait::tPos, Trait>(sizes.GetSize());
    }
    std::uint32_t GetCurAddr() const { return cursor_; }

private:
    static constexpr auto kSpace = static_cast<ascsim::Space>(kMemory);
    static constexpr TPosition kUsualPosition[8] = {TPosition::GM, TPosition::VECCALC,  TPosition::A1,
                                                    TPosition::A2, TPosition::B2,       TPosition::CO1,
                                                    TPosition::C2, TPosition::C2PIPE2GM};

    std::uint32_t cursor_;
};

}  // namespace AscendC
