#include "backend/opencl_device.h"

#include <algorithm>

#include <csignal>
#include "backend/guarded_memory.h"
#include "cl/kernel_info.h"
#include "cl/status.h"
#include "compile/opencl/compiler.h"
#include "core/crash.h"
#include "core/text.h"

namespace easel::backend {
namespace {

using cl::check;
using cl::detail::ArgumentKind;
using cl::detail::Owner;
using plugin::MemberKind;

constexpr std::array<std::size_t, 3> origin{};

/// Has a guard band at each end.
Owner<_cl_mem> make_guarded_buffer(const cl::Context& context, std::size_t size_bytes) {
    const std::size_t all_bytes = size_bytes + 2 * guard_bytes;
    const auto most_bytes = cl::device_info<cl_ulong>(context.device().id, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    if (all_bytes > most_bytes) {
        fail("out of device memory: {} MiB were asked for, and one buffer on {} may take {} MiB", all_bytes >> 20U,
             context.device().name, most_bytes >> 20U);
    }
    // A driver for the CPU would use this program's heap, which a write past the guard bands would wreck.
    auto guarded = context.device().type == cl::DeviceType::cpu ? std::make_unique<GuardedMemory>(size_bytes) : nullptr;
    cl_int status = CL_SUCCESS;
    Owner<_cl_mem> buffer(clCreateBuffer(context.get(), CL_MEM_READ_WRITE | (guarded ? CL_MEM_USE_HOST_PTR : 0),
                                         all_bytes, guarded ? guarded->data() - guard_bytes : nullptr, &status));
    check(status, "clCreateBuffer");
    if (!guarded) return buffer;
    // Work that is still queued keeps the buffer alive, so only the driver knows when the memory can go.
    const auto release = [](cl_mem, void* memory) { delete static_cast<GuardedMemory*>(memory); };
    check(clSetMemObjectDestructorCallback(buffer.get(), release, guarded.get()), "clSetMemObjectDestructorCallback");
    std::ignore = guarded.release();
    return buffer;
}

/// Kernels get a sub-buffer of the allocation, since a buffer argument cannot have an offset.
class OpenclMemory final : public Memory {
public:
    OpenclMemory(const cl::Context& context, std::size_t size_bytes)
        : whole_(make_guarded_buffer(context, size_bytes)), queue_(context.queue()) {
        const cl_buffer_region region{guard_bytes, size_bytes};
        cl_int status = CL_SUCCESS;
        *inner_.out() = clCreateSubBuffer(whole(), CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
        check(status, "clCreateSubBuffer");
    }

    [[nodiscard]] void* handle() const override { return inner_.get(); }

    void fill(std::ptrdiff_t offset, std::size_t size_bytes, std::byte value) override {
        check(clEnqueueFillBuffer(queue_, whole(), &value, 1, guard_bytes + offset, size_bytes, 0, nullptr, nullptr),
              "clEnqueueFillBuffer");
    }

    void write(std::span<const std::byte> bytes) override {
        check(clEnqueueWriteBuffer(queue_, whole(), CL_TRUE, guard_bytes, bytes.size(), bytes.data(), 0, nullptr,
                                   nullptr),
              "clEnqueueWriteBuffer");
    }

    void read(std::ptrdiff_t offset, std::span<std::byte> bytes) override {
        check(clEnqueueReadBuffer(queue_, whole(), CL_TRUE, guard_bytes + offset, bytes.size(), bytes.data(), 0,
                                  nullptr, nullptr),
              "clEnqueueReadBuffer");
    }

    [[nodiscard]] cl_mem whole() const { return whole_.get(); }

private:
    Owner<_cl_mem> whole_;
    Owner<_cl_mem> inner_;
    cl_command_queue queue_;
};

/// Its handle is its own address, from which a launch gets the image, its format and its sampler.
class OpenclImage final : public Image {
public:
    OpenclImage(const cl::Context& context, const Layout& layout, Sampling sampling)
        : image(context, layout), sampler(context, sampling), queue_(context.queue()) {}

    [[nodiscard]] std::uint64_t handle(MemberKind /*as*/) override { return reinterpret_cast<std::uintptr_t>(this); }

    void copy_from(const Memory& memory) override {
        check(clEnqueueCopyBufferToImage(queue_, static_cast<const OpenclMemory&>(memory).whole(), image.get(),
                                         guard_bytes, origin.data(), region().data(), 0, nullptr, nullptr),
              "clEnqueueCopyBufferToImage");
    }

    void copy_to(Memory& memory) const override {
        check(clEnqueueCopyImageToBuffer(queue_, image.get(), static_cast<OpenclMemory&>(memory).whole(), origin.data(),
                                         region().data(), guard_bytes, 0, nullptr, nullptr),
              "clEnqueueCopyImageToBuffer");
    }

    cl::Image image;
    cl::Sampler sampler;

private:
    [[nodiscard]] std::array<std::size_t, 3> region() const { return cl::region_of(image.layout().extent); }

    cl_command_queue queue_;
};

/// Host memory that a GPU copies into directly.
class PinnedBytes : public NonCopyable {
public:
    PinnedBytes(const cl::Context& context, std::size_t size_bytes) : queue_(context.queue()) {
        cl_int status = CL_SUCCESS;
        *buffer_.out() = clCreateBuffer(context.get(), CL_MEM_ALLOC_HOST_PTR, size_bytes, nullptr, &status);
        check(status, "clCreateBuffer");
        void* data = clEnqueueMapBuffer(queue_, buffer_.get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size_bytes, 0,
                                        nullptr, nullptr, &status);
        check(status, "clEnqueueMapBuffer");
        bytes_ = {static_cast<std::byte*>(data), size_bytes};
    }

    ~PinnedBytes() override {
        clEnqueueUnmapMemObject(queue_, buffer_.get(), bytes_.data(), 0, nullptr, nullptr);
        clFinish(queue_);
    }

    [[nodiscard]] std::span<std::byte> bytes() const { return bytes_; }

private:
    cl_command_queue queue_;
    Owner<_cl_mem> buffer_;
    std::span<std::byte> bytes_;
};

/// Reading or writing an image with the call for another kind of number is undefined.
void check_numbers(const plugin::Argument& argument, Format format) {
    const Scalar used = argument.type.members[0].scalar;
    const bool is_signed = format.scalar == Scalar::i8 || format.scalar == Scalar::i16 || format.scalar == Scalar::i32;
    const Scalar whole = is_signed ? Scalar::i32 : Scalar::u32;
    const Scalar held = is_float(format.scalar) || format.encoding != Encoding::plain ? Scalar::f32 : whole;
    if (used == Scalar::u64 || used == held) return;
    const auto [suffix, example] = used == Scalar::f32   ? std::pair{"f", "rgba8"}
                                   : used == Scalar::u32 ? std::pair{"ui", "rgba8u"}
                                                         : std::pair{"i", "rgba32i"};
    fail("it uses \"{}\" with {}_image{}, but that is {}; give it a format such as format = \"{}\"", argument.name,
         argument.type.members[0].writable ? "write" : "read", suffix, format.name(), example);
}

const OpenclImage& image_in(void* argument) { return **static_cast<const OpenclImage* const*>(argument); }

bool holds(const plugin::Argument& argument, MemberKind what) {
    return argument.type.members.size() == 1 && argument.type.members[0].kind == what;
}

class OpenclProgram final : public Program {
public:
    OpenclProgram(const cl::Context& context, const cl::Program& program, const std::vector<std::string>& entries)
        : plain_sampler_(context) {
        for (const std::string& name : entries) {
            cl::Executor executor(program, name);
            const plugin::LaunchLimits limits = limits_of(executor.get(), context.device().id);
            const auto required =
                cl::kernel_info<std::array<std::size_t, 3>>(executor.get(), CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
            kernels_.push_back({std::move(executor), limits, narrowed(required)});
        }
    }

    [[nodiscard]] plugin::LaunchLimits limits(int entry) const override { return kernels_[entry].limits; }
    // The executor checks each argument as it is set.
    [[nodiscard]] std::optional<std::vector<std::size_t>> argument_sizes(int /*entry*/) const override { return {}; }
    void set_constant(int /*constant*/, std::span<const std::byte> /*bytes*/) override {
        fail("an OpenCL constant cannot be set; make it an argument");
    }

    void launch(const plugin::Step& step, const plugin::Launch& shape, void** arguments) override {
        // A driver may run the kernel on this thread.
        prepare_thread_for_crash();
        Kernel& kernel = kernels_[step.entry];
        if (kernel.required_block[0] != 0 && kernel.required_block != shape.block) {
            fail("its reqd_work_group_size is {}, but its block is {}; add block = [{}] to its pass",
                 plugin::to_string(kernel.required_block), plugin::to_string(shape.block),
                 replace_all(plugin::to_string(kernel.required_block), "x", ", "));
        }
        for (std::size_t i = 0; i < step.arguments.size(); ++i)
            kernel.executor.set_argument(i, argument_of(step, i, shape, arguments));

        cl::Range range;
        int dimensions = step.function.is_kernel ? static_cast<int>(step.index) : 3;
        for (int axis = 0; axis < 3; ++axis) {
            const std::int64_t block = range.group.sides[axis] = shape.block[axis];
            const std::int64_t blocks = step.function.is_kernel
                                            ? shape.grid[axis]
                                            : (*static_cast<const int*>(arguments[1 + axis]) + block - 1) / block;
            range.size.sides[axis] = blocks * block;
            if (blocks * block > 1) dimensions = std::max(dimensions, axis + 1);
        }
        range.size.dimensions = range.group.dimensions = dimensions;
        kernel.executor.run(range);
    }

private:
    struct Kernel {
        cl::Executor executor;
        plugin::LaunchLimits limits;
        plugin::Dim3 required_block;
    };

    static plugin::Dim3 narrowed(const std::array<std::size_t, 3>& sides) {
        return {static_cast<unsigned>(sides[0]), static_cast<unsigned>(sides[1]), static_cast<unsigned>(sides[2])};
    }

    static plugin::LaunchLimits limits_of(cl_kernel kernel, cl_device_id device) {
        // NVIDIA's driver says 256 of kernels that run with more, so past that it is left to refuse the launch.
        auto threads = cl::kernel_info<std::size_t>(kernel, CL_KERNEL_WORK_GROUP_SIZE);
        if (threads >= 256) threads = cl::device_info<std::size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE);
        const auto all_bytes = cl::device_info<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE);
        const auto used_bytes = std::min(all_bytes, cl::kernel_info<cl_ulong>(kernel, CL_KERNEL_LOCAL_MEM_SIZE));
        const auto locals =
            std::ranges::count(cl::parameters_of(kernel), ArgumentKind::local, &cl::detail::Parameter::kind);
        return {.block_threads = static_cast<unsigned>(threads),
                .block = narrowed(cl::device_info<std::array<std::size_t, 3>>(device, CL_DEVICE_MAX_WORK_ITEM_SIZES)),
                .dynamic_shared_bytes = (all_bytes - used_bytes) / std::max<std::size_t>(1, locals)};
    }

    /// That of the last image before `index` that can be sampled, else of the first one after it.
    [[nodiscard]] const cl::Sampler& sampler_for(const plugin::Step& step, std::size_t index, void** arguments) const {
        const cl::Sampler* found = nullptr;
        for (std::size_t i = 0; i < step.arguments.size() && (i < index || found == nullptr); ++i) {
            if (holds(step.arguments[i], MemberKind::texture)) found = &image_in(arguments[i]).sampler;
        }
        return found != nullptr ? *found : plain_sampler_;
    }

    [[nodiscard]] cl::detail::Argument argument_of(const plugin::Step& step, std::size_t index,
                                                   const plugin::Launch& shape, void** arguments) const {
        const plugin::Argument& argument = step.arguments[index];
        if (holds(argument, MemberKind::pointer))
            return {.kind = ArgumentKind::buffer, .memory = *static_cast<cl_mem*>(arguments[index])};
        if (holds(argument, MemberKind::local_memory))
            return {.kind = ArgumentKind::local, .size_bytes = shape.shared_bytes};
        if (holds(argument, MemberKind::sampler)) return cl::detail::describe(sampler_for(step, index, arguments));
        if (holds(argument, MemberKind::texture) || holds(argument, MemberKind::surface)) {
            const cl::Image& image = image_in(arguments[index]).image;
            check_numbers(argument, image.layout().format);
            return cl::detail::describe(image);
        }
        return {.value = arguments[index], .size_bytes = argument.type.size_bytes};
    }

    cl::Sampler plain_sampler_;
    std::vector<Kernel> kernels_;
};

class OpenclDevice final : public Device {
public:
    explicit OpenclDevice(cl::Device device) : context_(std::move(device)) { progress_word() = 0; }

    [[nodiscard]] Kind kind() const override { return Kind::opencl; }
    [[nodiscard]] std::string name() const override { return context_.device().name; }
    [[nodiscard]] const compile::Compiler& compiler() const override { return compiler_; }

    [[nodiscard]] std::unique_ptr<Memory> allocate(std::size_t size_bytes) override {
        return std::make_unique<OpenclMemory>(context_, size_bytes);
    }
    [[nodiscard]] std::unique_ptr<Image> make_image(const Layout& layout, Sampling sampling) override {
        return std::make_unique<OpenclImage>(context_, layout, sampling);
    }
    [[nodiscard]] std::unique_ptr<Program> load(const compile::Binary& binary) override {
        return std::make_unique<OpenclProgram>(context_, *compiler_.program_of(binary), binary.entries);
    }

    void stamp(int index) override {
        if (static_cast<std::size_t>(index) >= stamps_.size()) stamps_.resize(index + 1);
        check(clEnqueueMarkerWithWaitList(context_.queue(), 0, nullptr, stamps_[index].out()),
              "clEnqueueMarkerWithWaitList");
    }

    [[nodiscard]] double elapsed_ms(int from_stamp, int to_stamp) const override {
        const auto end_ns = [&](int index) {
            return cl::query<cl_long>("clGetEventProfilingInfo", clGetEventProfilingInfo, stamps_[index].get(),
                                      CL_PROFILING_COMMAND_END);
        };
        return static_cast<double>(end_ns(to_stamp) - end_ns(from_stamp)) / 1e6;
    }

    // The queue copies the mark to the host, so the last one to arrive is there after a crash or a fault.
    void mark_progress(unsigned mark) override {
        if (std::exchange(last_mark_, mark) == mark) return;
        const auto& source = marks_.try_emplace(mark, context_, std::span(&mark, 1)).first->second;
        check(clEnqueueReadBuffer(context_.queue(), source.get(), CL_FALSE, 0, sizeof mark, progress_.bytes().data(), 0,
                                  nullptr, nullptr),
              "clEnqueueReadBuffer");
    }

    [[nodiscard]] unsigned progress() const override { return progress_word(); }

    void wait() override { context_.wait(); }

    // OpenCL has no status for a fault, but after one not even the least work succeeds.
    [[nodiscard]] std::string fault() override {
        clFinish(context_.queue());
        try {
            std::ignore = canary_.read_back();
            return "";
        } catch (const cl::StatusError& error) {
            return fmt::format("a bad address or a trap, reported as {}", cl::status_name(error.status()));
        }
    }

    [[nodiscard]] Picture picture(Memory& memory, const Layout& layout) override {
        if (!picture_ || picture_->bytes().size() != layout.size_bytes())
            picture_.emplace(context_, layout.size_bytes());
        memory.read(0, picture_->bytes());
        return {picture_->bytes().data(), layout};
    }

private:
    [[nodiscard]] volatile unsigned& progress_word() const {
        return *reinterpret_cast<volatile unsigned*>(progress_.bytes().data());
    }

    cl::Context context_;
    compile::opencl::Compiler compiler_{context_};
    std::vector<Owner<_cl_event>> stamps_;
    std::map<unsigned, cl::Buffer<unsigned>> marks_;
    cl::Buffer<unsigned> canary_{context_, 1};
    PinnedBytes progress_{context_, sizeof(unsigned)};
    unsigned last_mark_ = 0;
    std::optional<PinnedBytes> picture_;
};

}  // namespace

std::unique_ptr<Device> open_opencl(int index) {
    const std::vector<cl::Device> devices = cl::devices();
    if (devices.empty()) fail("{}", cl::no_device_message());
    if (index < 0 || index >= std::ssize(devices)) {
        std::vector<std::string> names(devices.size());
        for (std::size_t i = 0; i < names.size(); ++i) names[i] = fmt::format("{} is {}", i, devices[i].name);
        fail("there is no OpenCL device {}; {}", index, join(names));
    }
    struct sigaction on_child_end{};
    sigaction(SIGCHLD, nullptr, &on_child_end);
    // It waits for a linker, and aborts the process if it cannot.
    if (on_child_end.sa_handler == SIG_IGN && lowercase(devices[index].version).find("pocl") != std::string::npos)
        fail("PoCL cannot build kernels in a program that ignores SIGCHLD; set it to SIG_DFL, or use another device");
    return std::make_unique<OpenclDevice>(devices[index]);
}

}  // namespace easel::backend
