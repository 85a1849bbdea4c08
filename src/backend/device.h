#pragma once

// The one interface between the engine and CUDA, OpenCL or the CPU. Work is queued in order on the device's one queue,
// and only `wait`, `read` and `write` block. One thread at a time may use a device and what it made, with its CUDA
// device current.

#include <span>

#include "compile/compiler.h"
#include "core/picture.h"
#include "core/reduction.h"
#include "easel/backend.h"
#include "plugin/launch.h"

namespace easel::backend {

using Kind = Backend;
inline constexpr std::array<std::string_view, 4> kind_names{"auto", "cuda", "opencl", "cpu"};

/// Every allocation has this much to spare at each end, at offsets below 0 and past its size.
inline constexpr std::ptrdiff_t guard_bytes = 65536;

/// The base of things that are held by pointer and never copied.
class NonCopyable {
public:
    NonCopyable() = default;
    NonCopyable(const NonCopyable&) = delete;
    NonCopyable& operator=(const NonCopyable&) = delete;
    virtual ~NonCopyable() = default;
};

/// Linear memory. Its contents start undefined.
class Memory : public NonCopyable {
public:
    /// The bytes of a pointer argument.
    [[nodiscard]] virtual void* handle() const = 0;
    virtual void fill(std::ptrdiff_t offset, std::size_t size_bytes, std::byte value) = 0;
    virtual void write(std::span<const std::byte> bytes) = 0;
    virtual void read(std::ptrdiff_t offset, std::span<std::byte> bytes) = 0;
};

/// Memory that kernels sample or write as a surface.
class Image : public NonCopyable {
public:
    /// The bytes of a texture, surface or sampler argument.
    [[nodiscard]] virtual std::uint64_t handle(plugin::MemberKind as) = 0;
    virtual void copy_from(const Memory& memory) = 0;
    virtual void copy_to(Memory& memory) const = 0;
};

/// What a launch takes of a GPU's multiprocessor.
struct KernelUsage {
    int registers = 0;
    double occupancy = 0;  ///< The share of its threads that can be resident, 0 to 1.
};

/// A host function has called `exit`, or thrown. The message is the cause alone.
class Stopped : public Error {
public:
    using Error::Error;
};

/// A list of a kernel's argument sizes, as generated code has it.
[[nodiscard]] inline std::vector<std::size_t> sizes_up_to_zero(const std::size_t* size) {
    std::vector<std::size_t> sizes;
    while (*size != 0) sizes.push_back(*size++);
    return sizes;
}

/// Loaded code. Entries and constants are numbered as in the plan's exports.
class Program : public NonCopyable {
public:
    [[nodiscard]] virtual plugin::LaunchLimits limits(int entry) const = 0;
    /// The sizes of an entry's arguments as compiled, where the device can tell.
    [[nodiscard]] virtual std::optional<std::vector<std::size_t>> argument_sizes(int entry) const = 0;
    /// Nothing, where the device has no such notion.
    [[nodiscard]] virtual std::optional<KernelUsage> usage(int /*entry*/, const plugin::Launch& /*shape*/) const {
        return std::nullopt;
    }
    /// False where the block of a launch makes no difference to how the step is run.
    [[nodiscard]] virtual bool heeds_block(const plugin::Step& /*step*/) const { return true; }

    /// Says that the launches until `end_loop` repeat after every `period`, and will again in later frames under the
    /// same `loop`, so that the device may send them in batches.
    virtual void begin_loop(int /*loop*/, std::size_t /*period*/) {}
    virtual void end_loop() {}
    virtual void set_constant(int constant, std::span<const std::byte> bytes) = 0;
    /// Where one of the binary's variables lies, in the memory that kernels use. Throws Error.
    [[nodiscard]] virtual std::span<std::byte> variable(const compile::StaticVariable& /*variable*/) const {
        return {};
    }
    /// The bytes of a host function's `cudaStream_t`.
    [[nodiscard]] virtual void* stream() const { return nullptr; }
    /// `arguments` point to the bytes of the step's, and are read before this returns. A call may throw Stopped.
    virtual void launch(const plugin::Step& step, const plugin::Launch& shape, void** arguments) = 0;
};

/// Takes sums and extremes of memory, without waiting for them.
class Reducer : public NonCopyable {
public:
    struct Task {
        Memory* memory = nullptr;
        Reduction what;
    };

    /// There are 64 tasks at most.
    virtual void queue(std::span<const Task> tasks) = 0;
    /// Appends the result of each task since the last call. The device must have been waited for.
    virtual void collect(std::vector<ChannelTotals>& results) = 0;
};

class Device : public NonCopyable {
public:
    [[nodiscard]] virtual Kind kind() const = 0;
    [[nodiscard]] virtual std::string name() const = 0;
    /// The CUDA device that pictures are on; nothing if they are in host memory.
    [[nodiscard]] virtual std::optional<int> cuda_ordinal() const { return std::nullopt; }
    /// Unlike the rest, it may be used from any thread at any time.
    [[nodiscard]] virtual const compile::Compiler& compiler() const = 0;

    [[nodiscard]] virtual std::unique_ptr<Memory> allocate(std::size_t size_bytes) = 0;
    /// The format has 1, 2 or 4 channels.
    [[nodiscard]] virtual std::unique_ptr<Image> make_image(const Layout& layout, Sampling sampling) = 0;
    [[nodiscard]] virtual std::unique_ptr<Program> load(const compile::Binary& binary) = 0;
    /// Unless the device has a way of its own, the reducer reads the memory back, and blocks.
    [[nodiscard]] virtual std::unique_ptr<Reducer> make_reducer();
    /// Copies to or from a program's variable. Blocks.
    virtual void copy(std::span<std::byte> to, std::span<const std::byte> from) { std::ranges::copy(from, to.begin()); }

    /// Notes the time at which the queue gets here. Two stamps can be compared once `wait` has returned.
    virtual void stamp(int index) = 0;
    [[nodiscard]] virtual double elapsed_ms(int from_stamp, int to_stamp) const = 0;
    /// Has `progress` return `mark` once the queue gets here.
    virtual void mark_progress(unsigned mark) = 0;
    /// Safe on any thread, in a signal handler, and after a fault.
    [[nodiscard]] virtual unsigned progress() const = 0;

    virtual void wait() = 0;
    /// Why a kernel has left the device unusable for the rest of this process; empty if none has. Blocks.
    [[nodiscard]] virtual std::string fault() { return ""; }

    /// `memory` as front ends can read it, once `wait` has returned.
    [[nodiscard]] virtual Picture picture(Memory& memory, const Layout& layout) = 0;
    /// As easel::finite_range. Blocks.
    [[nodiscard]] virtual ValueRange finite_range(const Picture& picture) {
        return easel::finite_range(picture.data, picture.layout, picture.display);
    }
};

struct Opened {
    std::unique_ptr<Device> device;
    /// Why `automatic` passed over CUDA, with the fix; empty if it did not.
    std::string fallback_reason;
};

/// Throws Error, with the fix, if an explicit kind cannot be used or cannot run the language.
[[nodiscard]] Opened open_device(Kind kind, plugin::Language language, int index);

[[nodiscard]] std::unique_ptr<Device> open_cpu();
/// Defined only in builds with CUDA.
[[nodiscard]] std::unique_ptr<Device> open_cuda(int ordinal);

}  // namespace easel::backend
