#pragma once

// Builds and runs OpenCL kernels; see docs/opencl.md. Each object keeps alive what it needs, so they may be destroyed
// in any order. Threads may share a Context and a Program; the rest belong to one thread at a time.

#include <array>
#include <concepts>
#include <filesystem>
#include <ranges>
#include <string_view>
#include <vector>

#include "easel/detail/opencl.h"
#include "easel/error.h"
#include "easel/host_array.h"
#include "easel/sampling.h"

namespace easel::cl {

/// A failed OpenCL call. The message names the call, the status and its likely cause.
class StatusError : public Error {
public:
    StatusError(const std::string& message, int status) : Error(message), status_(status) {}
    [[nodiscard]] int status() const { return status_; }

private:
    int status_;
};

enum class DeviceType : std::uint8_t { gpu, accelerator, cpu };

struct Device {
    std::string name;
    std::string version;
    DeviceType type = DeviceType::cpu;
    _cl_device_id* id = nullptr;
};

struct Platform {
    std::string name;
    std::string version;
    std::vector<Device> devices;
};

/// Empty if no driver is installed.
[[nodiscard]] std::vector<Platform> platforms();
/// The devices of every platform, GPUs first.
[[nodiscard]] std::vector<Device> devices();

/// One device with one queue, on which everything made from this runs in order.
class Context {
public:
    /// On the first of devices(). Throws Error, with what to install, if there is none.
    Context();
    explicit Context(Device device);

    [[nodiscard]] const Device& device() const { return device_; }
    /// Blocks until the queue is idle.
    void wait() const;

    /// The `cl_context` and `cl_command_queue`, borrowed, for calls of your own.
    [[nodiscard]] _cl_context* get() const { return context_.get(); }
    [[nodiscard]] _cl_command_queue* queue() const { return queue_.get(); }

private:
    Device device_;
    detail::Owner<_cl_context> context_;
    detail::Owner<_cl_command_queue> queue_;
};

/// What kernels may do with a buffer or an image. The host may always do both.
enum class Access : std::uint8_t { read, write, read_write };

/// What can be copied to a device as bytes. A 3-vector there is as large as a 4-vector.
template <class T>
concept Plain =
    std::is_trivially_copyable_v<T> && !std::is_pointer_v<T> && !std::is_same_v<T, bool> && !std::ranges::view<T>;

/// The memory behind a `global` or `constant` pointer.
template <Plain T, Access KernelAccess = Access::read_write>
class Buffer {
public:
    /// Starts at zero.
    Buffer(const Context& context, std::size_t count) : memory_(context, count, sizeof(T), KernelAccess) {}
    Buffer(const Context& context, std::span<const T> values) : Buffer(context, values.size()) { upload(values); }

    [[nodiscard]] std::size_t size() const { return memory_.count(); }
    /// Blocks. Throws Error unless there are size() values.
    void upload(std::span<const T> values) { memory_.upload(std::as_bytes(values)); }
    /// Blocks until the work queued so far is done.
    [[nodiscard]] std::vector<T> read_back() const {
        std::vector<T> values(size());
        memory_.read_back(std::as_writable_bytes(std::span(values)));
        return values;
    }

    [[nodiscard]] _cl_mem* get() const { return memory_.get(); }

private:
    detail::Memory memory_;
};

template <class T>
using ReadBuffer = Buffer<T, Access::read>;
template <class T>
using WriteBuffer = Buffer<T, Access::write>;

/// An `image1d_t`, `image2d_t` or `image3d_t` of 1, 2 or 4 channels, if the device has that format.
class Image {
public:
    /// Starts at zero.
    Image(const Context& context, const Layout& layout, Access access = Access::read_write);
    Image(const Context& context, const HostArray& pixels, Access access = Access::read_write);

    [[nodiscard]] const Layout& layout() const { return layout_; }
    [[nodiscard]] Access access() const { return access_; }
    /// Blocks. Throws Error unless the layouts are the same.
    void upload(const HostArray& pixels);
    /// Blocks until the work queued so far is done.
    [[nodiscard]] HostArray read_back() const;

    [[nodiscard]] _cl_mem* get() const { return memory_.get(); }

private:
    detail::Owner<_cl_command_queue> queue_;
    detail::Owner<_cl_mem> memory_;
    Layout layout_;
    Access access_;
};

/// A `sampler_t`.
class Sampler {
public:
    explicit Sampler(const Context& context, Sampling sampling = {});

    [[nodiscard]] _cl_sampler* get() const { return sampler_.get(); }

private:
    detail::Owner<_cl_sampler> sampler_;
};

/// The argument for a `local` pointer: this many elements for each work-group.
template <Plain T>
struct Local {
    std::size_t count = 0;
};

struct Source {
    std::string text;
    /// What the build log calls it, and the number that it gives the first line.
    std::string name = "source";
    int first_line = 1;

    [[nodiscard]] static Source from_file(const std::filesystem::path& path);
};

/// OpenCL C, built for a context's device.
class Program {
public:
    /// Blocks. `options` go to the compiler. Throws StatusError with the build log, as `name:line: error: text`.
    Program(const Context& context, std::string_view text, std::string_view options = "");
    /// The sources are compiled as one unit, in order.
    Program(const Context& context, const std::vector<Source>& sources, std::string_view options = "");

    [[nodiscard]] std::vector<std::string> kernel_names() const;
    /// The compiler's warnings.
    [[nodiscard]] const std::string& log() const { return log_; }

    [[nodiscard]] _cl_program* get() const { return program_.get(); }

private:
    friend class Executor;

    detail::Owner<_cl_command_queue> queue_;
    detail::Owner<_cl_program> program_;
    std::string log_;
};

/// One to three whole numbers, as in `{640, 480}`, or none.
struct Shape {
    Shape() = default;
    template <std::integral... Side>
        requires(sizeof...(Side) <= 3)
    Shape(Side... side) : sides{static_cast<std::int64_t>(side)...}, dimensions(sizeof...(Side)) {}

    std::array<std::int64_t, 3> sides{};
    int dimensions = 0;
};

/// The work-items of one run, as in `{.size = {640, 480}, .group = {16, 16}}`.
struct Range {
    Shape size;
    /// Keeps `run({width, height})` from compiling as a size and an offset.
    struct NameTheFields {
        constexpr NameTheFields() {}  // NOLINT(modernize-use-equals-default): it must not be an aggregate.
    } write_dot_size_for_two_or_three_dimensions{};
    Shape offset{};  ///< The first global id; zero if left out.
    Shape group{};   ///< The work-group size, which must divide `size`; the driver's choice if left out.
};

namespace detail {

template <Plain T>
Argument describe(const T& value) {
    return {ArgumentKind::value, &value, sizeof value, scalar_of<T>()};
}
template <class T, Access KernelAccess>
Argument describe(const Buffer<T, KernelAccess>& buffer) {
    return {ArgumentKind::buffer, nullptr, 0, scalar_of<T>(), buffer.get(), KernelAccess};
}
template <class T>
Argument describe(const Local<T>& local) {
    return {ArgumentKind::local, nullptr, local.count * sizeof(T)};
}
inline Argument describe(std::nullptr_t) { return {ArgumentKind::buffer}; }
inline Argument describe(const Argument& argument) { return argument; }
Argument describe(const Image& image);
Argument describe(const Sampler& sampler);

}  // namespace detail

/// A Buffer, Image, Sampler or Local, `nullptr` for a `global` pointer, or a Plain value.
template <class T>
concept Passable = requires(const T& value) { detail::describe(value); };

/// One kernel and its arguments, which stay set from run to run.
class Executor {
public:
    Executor(const Program& program, std::string_view kernel);

    /// Throws Error if the kernel declares something else there.
    template <Passable T>
    Executor& set_argument(std::size_t index, const T& value) {
        return set(index, detail::describe(value));
    }

    /// Throws Error unless the kernel has this many.
    template <Passable... T>
    Executor& set_arguments(const T&... values) {
        check_count(sizeof...(values));
        [[maybe_unused]] std::size_t index = 0;
        (set_argument(index++, values), ...);
        return *this;
    }

    /// Queues the kernel, and returns at once. An empty range runs nothing.
    Executor& run(const Range& range);
    /// Queues it for a single work-item.
    Executor& run_task() { return run({.size = 1, .group = 1}); }
    /// Blocks until the context's queue is idle.
    Executor& wait();

    [[nodiscard]] _cl_kernel* get() const { return kernel_.get(); }

private:
    struct Slot {
        detail::Parameter parameter;
        std::optional<Format> numbers;
        bool is_set = false;
        detail::Owner<_cl_mem> memory;
        detail::Owner<_cl_sampler> sampler;
    };

    Executor& set(std::size_t index, const detail::Argument& argument);
    void check_count(std::size_t count) const;

    std::string name_;
    detail::Owner<_cl_command_queue> queue_;
    detail::Owner<_cl_kernel> kernel_;
    std::vector<Slot> slots_;
};

}  // namespace easel::cl
