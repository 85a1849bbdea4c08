#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <new>
#include <type_traits>

#include "core/conversion.h"
#include "cu/triple_buffer.h"

namespace easel::cu {

/// Which slot is whose, in device memory.
struct TripleBuffer::State {
    unsigned writing;
    unsigned spare;  ///< With `unread`, if the writer put it there.
    unsigned reading;
    unsigned blocks_done;
    std::uint64_t numbers[3];
};

/// What the kernels tell the host.
struct TripleBuffer::Report {
    std::uint64_t newest;
    std::uint64_t taken_number;
    unsigned taken_slot;
};

namespace {

using State = TripleBuffer::State;
using Report = TripleBuffer::Report;

constexpr unsigned unread = 4;
constexpr unsigned block_threads = 256;
constexpr std::size_t most_blocks = 1024;
constexpr std::size_t slot_alignment = 256;

/// An axis of the array that is copied, counted in the units that the kernel loads.
struct Axis {
    std::uint64_t count;
    std::int64_t step_bytes;
    /// (2^64 - 1) / count. With a division for each unit, the copy would take twice as long.
    std::uint64_t reciprocal;
};

struct Write {
    const std::byte* from;
    std::size_t units;
    int slowest_axis;
    Axis axes[Strided::most_axes + 1];  ///< The fastest first.
    std::byte* to;                      ///< In slot 0.
    std::size_t slot_bytes;
    std::uint64_t number;
    State* state;
    Report* report;
};

/// A thread loads this many neighbours of the packed array together, and stores them at once.
__host__ __device__ constexpr int group_length(std::size_t unit_bytes) {
    return unit_bytes <= 4 ? 4 : static_cast<int>(sizeof(uint4) / unit_bytes);
}

template <class Unit>
struct alignas(group_length(sizeof(Unit)) * sizeof(Unit)) Group {
    Unit units[group_length(sizeof(Unit))];
};

/// Returns the place along `axis`, and leaves in `index` what remains for the slower axes.
__device__ std::uint64_t split_off(std::uint64_t& index, const Axis& axis) {
    const std::uint64_t quotient = __umul64hi(index, axis.reciprocal);
    const std::uint64_t rest = index - quotient * axis.count;
    const bool is_one_short = rest >= axis.count;
    index = quotient + is_one_short;
    return is_one_short ? rest - axis.count : rest;
}

/// It reads each `Unit` from a `Stored`, which it converts if the two differ. The last unit fills up the last group.
template <class Unit, class Stored>
__device__ Group<Unit> load_group(const Write& write, std::size_t first) {
    constexpr int length = group_length(sizeof(Unit));
    std::uint64_t indices[length];
    std::uint64_t offsets[length] = {};
    for (int i = 0; i < length; ++i) indices[i] = min(first + i, write.units - 1);
    for (int axis = 0; axis < write.slowest_axis; ++axis) {
        for (int i = 0; i < length; ++i)
            offsets[i] += split_off(indices[i], write.axes[axis]) * write.axes[axis].step_bytes;
    }
    Group<Unit> group;
    for (int i = 0; i < length; ++i) {
        const auto offset =
            static_cast<std::int64_t>(offsets[i] + indices[i] * write.axes[write.slowest_axis].step_bytes);
        const Stored stored = *reinterpret_cast<const Stored*>(write.from + offset);
        if constexpr (std::is_same_v<Unit, Stored>) {
            group.units[i] = stored;
        } else {
            group.units[i] = converted(stored);
        }
    }
    return group;
}

__global__ void deal_slots(State* state) { *state = {0, 1, 2, 0, {}}; }

template <class Unit, class Stored = Unit>
__global__ void write_slot(Write write) {
    constexpr int length = group_length(sizeof(Unit));
    State& state = *write.state;
    const unsigned slot = state.writing;
    auto* const out = reinterpret_cast<Group<Unit>*>(write.to + slot * write.slot_bytes);
    const std::size_t threads = std::size_t{gridDim.x} * blockDim.x;
    for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i * length < write.units; i += threads)
        out[i] = load_group<Unit, Stored>(write, i * length);
    if (write.number == 0) return;

    // The last block to finish exchanges the slot for the spare one.
    __syncthreads();
    if (threadIdx.x != 0) return;
    __threadfence();
    if (atomicInc(&state.blocks_done, gridDim.x - 1) != gridDim.x - 1) return;
    state.numbers[slot] = write.number;
    __threadfence();
    state.writing = atomicExch(&state.spare, slot | unread) & ~unread;
    write.report->newest = write.number;
}

__global__ void take_slot(State* state, Report* report) {
    if ((atomicOr(&state->spare, 0) & unread) != 0)
        state->reading = atomicExch(&state->spare, state->reading) & ~unread;
    __threadfence();
    report->taken_slot = state->reading;
    report->taken_number = *static_cast<volatile std::uint64_t*>(&state->numbers[state->reading]);
}

/// A launch with `<<< >>>` is checked by cudaGetLastError, which would also take the program's own waiting error.
template <class... Arguments>
void launch(void (*kernel)(Arguments...), std::size_t blocks, unsigned threads, cudaStream_t stream,
            Arguments... arguments) {
    void* pointers[] = {&arguments...};
    check_cuda(cudaLaunchKernel(reinterpret_cast<const void*>(kernel), dim3(static_cast<unsigned>(blocks)), threads,
                                pointers, 0, stream),
               "cudaLaunchKernel");
}

State* state_in(const DeviceMemory& memory, std::size_t slot_bytes) {
    return reinterpret_cast<State*>(static_cast<std::byte*>(memory.data()) + 3 * slot_bytes);
}

}  // namespace

TripleBuffer::TripleBuffer(std::size_t slot_bytes, cudaStream_t stream)
    : slot_bytes_((slot_bytes + slot_alignment - 1) / slot_alignment * slot_alignment),
      memory_(3 * slot_bytes_ + sizeof(State)) {
    const auto page_bytes = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    *report_.out() = std::aligned_alloc(page_bytes, page_bytes);
    if (!report_) throw std::bad_alloc();
    std::memset(report_.get(), 0, page_bytes);
    check_cuda(cudaHostRegister(report_.get(), page_bytes, cudaHostRegisterMapped), "cudaHostRegister");
    *pinned_.out() = report_.get();
    check_cuda(cudaHostGetDevicePointer(&report_on_device_, report_.get(), 0), "cudaHostGetDevicePointer");
    check_cuda(cudaEventCreateWithFlags(written_.out(), cudaEventDisableTiming), "cudaEventCreate");
    launch(deal_slots, 1, 1, stream, state_in(memory_, slot_bytes_));
    check_cuda(cudaEventRecord(written_.get(), stream), "cudaEventRecord");
}

void TripleBuffer::write(const Strided& from, std::size_t offset_bytes, std::uint64_t number, cudaStream_t stream) {
    // The widest unit that the start, the run and every step are multiples of.
    auto bits = reinterpret_cast<std::uintptr_t>(from.data) | from.run_bytes | sizeof(uint4);
    for (const std::ptrdiff_t step : from.steps_bytes) bits |= static_cast<std::uintptr_t>(step);
    const std::size_t unit_bytes = from.conversion == Conversion::none ? bits & (~bits + 1) : from.run_bytes;
    void (*kernel)(Write) = write_slot<std::uint8_t>;
    if (unit_bytes == 2) kernel = write_slot<std::uint16_t>;
    if (unit_bytes == 4) kernel = write_slot<std::uint32_t>;
    if (unit_bytes == 8) kernel = write_slot<uint2>;
    if (unit_bytes == 16) kernel = write_slot<uint4>;
    if (from.conversion == Conversion::from_bfloat16) kernel = write_slot<float, Bfloat16>;
    if (from.conversion == Conversion::magnitude)
        kernel = unit_bytes == 8 ? write_slot<float, Complex<float>> : write_slot<double, Complex<double>>;

    Write write{.from = from.data,
                .units = from.run_bytes / unit_bytes * from.runs(),
                .to = static_cast<std::byte*>(memory_.data()) + offset_bytes,
                .slot_bytes = slot_bytes_,
                .number = number,
                .state = state_in(memory_, slot_bytes_),
                .report = report_on_device_};
    int axes = 0;
    const auto add_axis = [&](std::uint64_t count, std::int64_t step_bytes) {
        if (count == 1) return;
        write.slowest_axis = axes++;
        write.axes[write.slowest_axis] = {count, step_bytes, UINT64_MAX / count};
    };
    add_axis(from.run_bytes / unit_bytes, static_cast<std::int64_t>(unit_bytes));
    for (int axis = 0; axis < Strided::most_axes; ++axis) add_axis(from.counts[axis], from.steps_bytes[axis]);
    const std::size_t blocks = std::min(most_blocks, write.units / group_length(unit_bytes) / block_threads + 1);

    // The last write may have been on another stream.
    check_cuda(cudaStreamWaitEvent(stream, written_.get()), "cudaStreamWaitEvent");
    launch(kernel, blocks, block_threads, stream, write);
    check_cuda(cudaEventRecord(written_.get(), stream), "cudaEventRecord");
}

std::uint64_t TripleBuffer::newest() const { return static_cast<const volatile Report*>(report_.get())->newest; }

void TripleBuffer::check_writes() const {
    const cudaError_t status = cudaEventQuery(written_.get());
    if (status != cudaErrorNotReady) check_cuda(status, "a kernel has failed");
}

void TripleBuffer::wait_for_writes() const { check_cuda(cudaEventSynchronize(written_.get()), "a kernel has failed"); }

TripleBuffer::Slot TripleBuffer::take(cudaStream_t stream) {
    launch(take_slot, 1, 1, stream, state_in(memory_, slot_bytes_), report_on_device_);
    check_cuda(cudaStreamSynchronize(stream), "a kernel has failed");
    const auto* report = static_cast<const volatile Report*>(report_.get());
    return {static_cast<const std::byte*>(memory_.data()) + report->taken_slot * slot_bytes_, report->taken_number};
}

}  // namespace easel::cu
