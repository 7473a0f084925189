// What the C API's calls leave to the runtime: finding operands, and the registers that the basic API lacks.
#pragma once

#include "kernel_prelude.h"

namespace ascsim::api::c {

// What `pointer` names in `space`, within the bounds of its array. A bare offset counts from the memory's start.
isa::Operand locate(const volatile void* pointer, Space space, DataType type);
// Stops a call that only the instruction sets `sets` have.
[[noreturn]] void refuse(const char* call, isa::InstructionSets sets);
// The operand in GM under one of the API's L2 modes.
isa::Operand cached(isa::Operand place, std::uint8_t mode);

// The registers that only hold a word.
enum class Word : std::uint8_t {
    kSyncBase,
    kScalarCacheBit,
    kNzLayout,
    kL1Padding,
    kChannelStride,
    kReluPlace,
    kScalePlace,
    kUnitFlag,
    kLeftRepeat,
    kRightRepeat,
    kRightPadding,
    kCount
};
void write(Word which, std::uint64_t value);
// The same at no cost, for a field of a register whose write is paid for.
void keep(Word which, std::uint64_t value);
std::uint64_t read(Word which);
bool is_written(Word which);

std::int64_t control();
void set_control(std::uint64_t bits);
void set_store_atomic(std::uint16_t type, std::uint16_t operation, bool newer_codes);

// Bursts as architecture 3510 states them: in bytes, and from the start of one to the start of the next.
struct Bursts {
    std::uint32_t count;
    std::uint32_t bytes;
    std::uint64_t source_stride;
    std::uint64_t destination_stride;
    std::uint8_t left_padding = 0;  // elements
    std::uint8_t right_padding = 0;
    bool pads_with_value = false;  // otherwise with the burst's first element
};
void copy_bursts(const isa::Operand& to, const isa::Operand& from, const Bursts& bursts);

// From GM to L1, in blocks. Modes 1 to 5 widen each channel to a block, and 6 to 8 narrow each block to a channel.
void copy_channels(const isa::Operand& to, const isa::Operand& from, std::uint8_t mode, std::uint32_t count,
                   std::uint32_t blocks, std::uint64_t source_stride, std::uint64_t destination_stride);
// `bytes` counts the side that has whole blocks.
void copy_channel_bytes(const isa::Operand& to, const isa::Operand& from, std::uint8_t mode, std::uint32_t bytes);

// The two loops round a copy's bursts.
enum class Route : std::uint8_t { kOutOfUb, kIntoUb, kIntoL1 };
void set_loop_sizes(Route route, std::uint64_t inner, std::uint64_t outer);
void set_loop_strides(Route route, bool outer, std::uint64_t source, std::uint64_t destination);

void set_dimension_strides(unsigned dimension, std::uint64_t destination, std::uint64_t source);
void set_dimension_padding(std::uint64_t counts);
void set_dimension_value(std::uint64_t bits);
void copy_dimensions(const isa::Operand& to, const isa::Operand& from, const std::uint32_t (&sizes)[5],
                     std::uint8_t left, std::uint8_t right, bool pads_with_value);

// Matrices in GM that become NZ in L1. Strides are in bytes.
struct Matrices {
    bool column_major;
    std::uint16_t rows;
    std::uint32_t columns;
    std::uint64_t line_stride;
    std::uint64_t matrix_stride;
    bool small_c0;
};
void copy_matrices(const isa::Operand& to, const isa::Operand& from, const Matrices& matrices);

void copy_scales(const isa::Operand& to, const isa::Operand& from, std::uint16_t count, std::uint16_t length,
                 std::uint16_t source_gap, std::uint16_t destination_gap);

// A window of the image-to-column matrix. `wide` and `tall` add 256 to the filter's sizes.
struct Window {
    std::uint16_t k, m, first_k, first_m;
    std::uint8_t stride_w, stride_h, filter_w, filter_h, dilation_w, dilation_h;
    bool wide, tall, transposes, second_map;
    std::uint16_t channels;
};
void load_window(isa::Operand to, const isa::Operand& from, const Window& window);

// A copy out of L0C.
struct Result {
    std::uint16_t n, m;
    std::uint32_t destination_stride;
    std::uint16_t source_stride;
    std::uint8_t unit_flag;
    std::uint64_t quantisation;
    std::uint8_t relu;
    bool splits_channels, to_rows;
    bool to_columns = false;
    bool post_processes = false;  // by any of the options that follow the first conversion
    std::uint8_t two_destinations = 0;
    bool second_vector_core = false;
};
void store_result(const isa::Operand& to, const isa::Operand& from, const Result& result);

}  // namespace ascsim::api::c
