// conda and some distributions package NVTX apart from nvcc.
#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#endif

#include <algorithm>
#include <map>

#include "backend/cuda_library.h"
#include "compile/generate.h"
#include "cu/device.h"
#include "cu/display.h"
#include "cu/event.h"
#include "cu/queue.h"
#include "cu/reducer.h"
#include "easel/detail/array.h"

namespace easel::backend {
namespace {

class CudaMemory final : public Memory {
public:
    CudaMemory(std::size_t size_bytes, cu::Queue& queue) : memory_(size_bytes + 2 * guard_bytes), queue_(queue) {}

    [[nodiscard]] void* handle() const override { return at(0); }

    void fill(std::ptrdiff_t offset, std::size_t size_bytes, std::byte value) override {
        check_cuda(cudaMemsetAsync(at(offset), static_cast<int>(value), size_bytes, queue_.stream()),
                   "cudaMemsetAsync");
    }

    void write(std::span<const std::byte> bytes) override { queue_.copy(at(0), bytes); }
    void read(std::ptrdiff_t offset, std::span<std::byte> bytes) override {
        queue_.copy(bytes.data(), {at(offset), bytes.size()});
    }

private:
    [[nodiscard]] std::byte* at(std::ptrdiff_t offset) const {
        return static_cast<std::byte*>(memory_.data()) + guard_bytes + offset;
    }

    DeviceMemory memory_;
    cu::Queue& queue_;
};

class CudaImage final : public Image {
public:
    CudaImage(const Layout& layout, Sampling sampling, cu::Queue& queue)
        : array_(layout), sampling_(sampling), queue_(queue) {}

    [[nodiscard]] std::uint64_t handle(plugin::MemberKind as) override {
        if (as == plugin::MemberKind::array) return reinterpret_cast<std::uintptr_t>(array_.ref().array);
        if (as == plugin::MemberKind::texture && !texture_) texture_ = array_.ref().make_texture(sampling_);
        if (as == plugin::MemberKind::surface && !surface_) surface_ = array_.ref().make_surface();
        return as == plugin::MemberKind::texture ? texture_.get() : surface_.get();
    }

    void copy_from(const Memory& memory) override { array_.ref().copy_from(memory.handle(), 0, queue_.stream()); }
    void copy_to(Memory& memory) const override { array_.ref().copy_to(memory.handle(), 0, queue_.stream()); }

private:
    detail::Array array_;
    detail::TextureObject texture_;
    detail::SurfaceObject surface_;
    Sampling sampling_;
    cu::Queue& queue_;
};

plugin::Dim3 attributes(cudaDeviceAttr x, cudaDeviceAttr y, cudaDeviceAttr z) {
    return {static_cast<unsigned>(cu::attribute(x)), static_cast<unsigned>(cu::attribute(y)),
            static_cast<unsigned>(cu::attribute(z))};
}

#ifdef NVTX_VERSION
class ProfilerRange : NonCopyable {
public:
    explicit ProfilerRange(const std::string& name) { nvtxRangePushA(name.c_str()); }
    ~ProfilerRange() override { nvtxRangePop(); }
};
#else
struct ProfilerRange {
    explicit ProfilerRange(const std::string& /*name*/) {}
};
#endif

class CudaProgram final : public Program {
public:
    CudaProgram(const compile::Binary& binary, cu::Queue& queue)
        : argument_sizes_(binary.argument_sizes), queue_(queue) {
        if (binary.has_host_code) {
            const CudaLibrary& library = library_.emplace(binary.image);
            for (const std::string& symbol : binary.entries) {
                const bool is_call = compile::is_call_thunk(symbol);
                thunks_.push_back(is_call ? library.find_thunk(symbol) : nullptr);
                kernels_.push_back(is_call ? cu::Kernel(nullptr) : allow_all_shared(library.kernel(symbol)));
                argument_sizes_.push_back(is_call ? std::vector<std::size_t>() : library.argument_sizes(symbol));
            }
            for (const std::string& symbol : binary.constants) constants_.push_back({library.variable(symbol)});
            return;
        }
        const cu::Module& module = module_.emplace(binary.image);
        for (const std::string& symbol : binary.entries) kernels_.push_back(allow_all_shared(module.kernel(symbol)));
        for (const std::string& symbol : binary.constants) constants_.push_back({module.variable(symbol)});
    }

    [[nodiscard]] void* stream() const override { return library_ ? library_->stream() : nullptr; }

    [[nodiscard]] plugin::LaunchLimits limits(int entry) const override {
        return {static_cast<unsigned>(kernels_[entry].max_block_threads()),
                attributes(cudaDevAttrMaxBlockDimX, cudaDevAttrMaxBlockDimY, cudaDevAttrMaxBlockDimZ),
                attributes(cudaDevAttrMaxGridDimX, cudaDevAttrMaxGridDimY, cudaDevAttrMaxGridDimZ),
                static_cast<std::size_t>(dynamic_shared_limit(kernels_[entry]))};
    }

    [[nodiscard]] std::optional<std::vector<std::size_t>> argument_sizes(int entry) const override {
        return argument_sizes_[entry];
    }

    [[nodiscard]] std::optional<KernelUsage> usage(int entry, const plugin::Launch& shape) const override {
        const auto threads = static_cast<int>(shape.block[0] * shape.block[1] * shape.block[2]);
        const int warps = (threads + 31) / 32;
        const double resident = 32.0 * warps * kernels_[entry].resident_blocks(threads, shape.shared_bytes);
        return KernelUsage{kernels_[entry].registers(),
                           resident / cu::attribute(cudaDevAttrMaxThreadsPerMultiProcessor)};
    }

    [[nodiscard]] std::span<std::byte> variable(const compile::StaticVariable& variable) const override {
        if (library_) return library_->variable(variable);
        const std::span<std::byte> found = module_ ? module_->variable(variable.symbol) : std::span<std::byte>();
        if (found.empty()) fail("the driver does not say where the variable \"{}\" is", variable.name);
        return found;
    }

    void begin_loop(int loop, std::size_t period) override { queue_.begin_loop(loops_[loop], period); }
    void end_loop() override { queue_.end_loop(); }

    void set_constant(int constant, std::span<const std::byte> bytes) override {
        auto& [variable, value] = constants_[constant];
        // A copy would also break a loop's graph. Host code may have written it since.
        if (std::ranges::equal(bytes, value) && !library_) return;
        if (variable.size() != bytes.size())
            fail("a __constant__ variable was compiled as {} bytes, not {}", variable.size(), bytes.size());
        check_cuda(
            cudaMemcpyAsync(variable.data(), bytes.data(), bytes.size(), cudaMemcpyHostToDevice, queue_.stream()),
            "cudaMemcpyAsync");
        value.assign(bytes.begin(), bytes.end());
    }

    void launch(const plugin::Step& step, const plugin::Launch& shape, void** arguments) override {
        const auto dim = [](const plugin::Dim3& sides) { return dim3(sides[0], sides[1], sides[2]); };
        // Generated kernels are numbered, so profilers get the function's name from this range.
        const ProfilerRange range(step.function.name);
        if (step.function.is_call && library_)
            return library_->call(thunks_[step.entry], step, arguments, queue_.stream());
        queue_.launch(kernels_[step.entry], dim(shape.grid), dim(shape.block), shape.shared_bytes, arguments,
                      argument_sizes_[step.entry]);
    }

private:
    struct Constant {
        std::span<std::byte> variable;
        std::vector<std::byte> value;  ///< As last set.
    };
    static int dynamic_shared_limit(const cu::Kernel& kernel) {
        return cu::attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) - kernel.static_shared_bytes();
    }

    static cu::Kernel allow_all_shared(const cu::Kernel& kernel) {
        kernel.allow_dynamic_shared_bytes(dynamic_shared_limit(kernel));
        return kernel;
    }

    // It has one of these two.
    std::optional<cu::Module> module_;
    std::optional<CudaLibrary> library_;
    std::vector<easel_host::Thunk*> thunks_;
    std::vector<std::vector<std::size_t>> argument_sizes_;
    std::vector<cu::Kernel> kernels_;
    std::vector<Constant> constants_;
    std::map<int, cu::LoopGraphs> loops_;
    cu::Queue& queue_;
};

class CudaReducer final : public Reducer {
public:
    explicit CudaReducer(cu::Queue& queue) : queue_(queue) {}

    void queue(std::span<const Task> tasks) override {
        for (const Task& task : tasks) reducer_.add(task.memory->handle(), task.what, queue_.stream());
        reducer_.launch(queue_.stream());
    }
    void collect(std::vector<ChannelTotals>& results) override { reducer_.collect(results); }

private:
    cu::Reducer reducer_;
    cu::Queue& queue_;
};

/// With a toolkit that both the driver and the current GPU can use.
std::unique_ptr<compile::Compiler> make_compiler_for_gpu() {
    const int architecture =
        10 * cu::attribute(cudaDevAttrComputeCapabilityMajor) + cu::attribute(cudaDevAttrComputeCapabilityMinor);
    int driver = 0;
    check_cuda(cudaDriverGetVersion(&driver), "cudaDriverGetVersion");
    // CUDA 13 dropped the GPUs before 7.5.
    return compile::make_cuda_compiler(architecture, compile::find_toolkit(architecture < 75 ? 12 : driver / 1000));
}

class CudaDevice final : public Device {
public:
    explicit CudaDevice(int ordinal) : ordinal_(ordinal), compiler_(make_compiler_for_gpu()) {
        cudaDeviceProp properties{};
        check_cuda(cudaGetDeviceProperties(&properties, ordinal), "cudaGetDeviceProperties");
        name_ = properties.name;
        // Errors arrive late and take every event with them, but this word stays readable.
        check_cuda(cudaHostAlloc(progress_.out(), sizeof(unsigned), cudaHostAllocMapped), "cudaHostAlloc");
        *static_cast<unsigned*>(progress_.get()) = 0;
    }

    [[nodiscard]] Kind kind() const override { return Kind::cuda; }
    [[nodiscard]] std::string name() const override { return name_; }
    [[nodiscard]] std::optional<int> cuda_ordinal() const override { return ordinal_; }
    [[nodiscard]] const compile::Compiler& compiler() const override { return *compiler_; }

    [[nodiscard]] std::unique_ptr<Memory> allocate(std::size_t size_bytes) override {
        return std::make_unique<CudaMemory>(size_bytes, queue_);
    }

    [[nodiscard]] std::unique_ptr<Image> make_image(const Layout& layout, Sampling sampling) override {
        return std::make_unique<CudaImage>(layout, sampling, queue_);
    }

    [[nodiscard]] std::unique_ptr<Program> load(const compile::Binary& binary) override {
        return std::make_unique<CudaProgram>(binary, queue_);
    }

    [[nodiscard]] std::unique_ptr<Reducer> make_reducer() override { return std::make_unique<CudaReducer>(queue_); }

    void copy(std::span<std::byte> to, std::span<const std::byte> from) override { queue_.copy(to.data(), from); }

    void stamp(int index) override {
        if (static_cast<std::size_t>(index) >= stamps_.size()) stamps_.resize(index + 1);
        stamps_[index].record(queue_.stream());
    }

    [[nodiscard]] double elapsed_ms(int from_stamp, int to_stamp) const override {
        return stamps_[to_stamp].elapsed_ms_since(stamps_[from_stamp]);
    }

    void mark_progress(unsigned mark) override {
        if (std::exchange(last_mark_, mark) != mark) cu::write_word(queue_.stream(), progress_.get(), mark);
    }

    [[nodiscard]] unsigned progress() const override { return *static_cast<const volatile unsigned*>(progress_.get()); }

    void wait() override { queue_.stream().wait(); }

    [[nodiscard]] std::string fault() override {
        // Any other error is reported once; these come back from every call.
        cudaStreamSynchronize(queue_.stream());
        const cudaError_t status = cudaStreamSynchronize(queue_.stream());
        switch (status) {
            case cudaSuccess: return "";
            case cudaErrorIllegalAddress: return "a bad address";
            case cudaErrorMisalignedAddress: return "a misaligned address";
            case cudaErrorAssert: return "a failed assert";
            case cudaErrorLaunchFailure:
            case cudaErrorIllegalInstruction: return fmt::format("a trap ({})", cudaGetErrorString(status));
            case cudaErrorLaunchTimeout: return std::string(cu::watchdog_advice);
            default: return cudaGetErrorString(status);
        }
    }

    [[nodiscard]] Picture picture(Memory& memory, const Layout& layout) override {
        return {memory.handle(), layout, {}, queue_.stream(), ordinal_};
    }
    [[nodiscard]] ValueRange finite_range(const Picture& picture) override { return cu::finite_range(picture, range_); }

private:
    int ordinal_;
    std::string name_;
    std::unique_ptr<compile::Compiler> compiler_;
    cu::Queue queue_;
    std::vector<cu::Event> stamps_;
    detail::Handle<void*, cudaFreeHost> progress_;
    unsigned last_mark_ = 0;
    DeviceMemory range_{sizeof(ValueRange)};
};

}  // namespace

std::unique_ptr<Device> open_cuda(int ordinal) {
    cu::use_device(ordinal);
    return std::make_unique<CudaDevice>(ordinal);
}

}  // namespace easel::backend
