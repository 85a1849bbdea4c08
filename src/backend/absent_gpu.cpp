#include "backend/absent_gpu.h"

#include <algorithm>

#include "compile/nvrtc.h"
#include "core/text.h"

namespace easel::backend {
namespace {

struct Architecture {
    int number;
    std::size_t block_shared_kib;  ///< The most that one block may ask for.
};

constexpr std::array<Architecture, 22> architectures{
    {{50, 48},   {52, 48},   {53, 48},   {60, 48},   {61, 48},  {62, 48}, {70, 96},  {72, 96},
     {75, 64},   {80, 163},  {86, 99},   {87, 163},  {88, 99},  {89, 99}, {90, 227}, {100, 227},
     {101, 227}, {103, 227}, {107, 227}, {110, 227}, {120, 99}, {121, 99}}};

[[noreturn]] void refuse_to_run() { fail("the GPU that this was compiled for is not there, so nothing can run on it"); }

class AbsentMemory final : public Memory {
public:
    [[nodiscard]] void* handle() const override { return nullptr; }
    void fill(std::ptrdiff_t /*offset*/, std::size_t /*size_bytes*/, std::byte /*value*/) override {}
    void write(std::span<const std::byte> /*bytes*/) override {}
    void read(std::ptrdiff_t /*offset*/, std::span<std::byte> /*bytes*/) override { refuse_to_run(); }
};

class AbsentProgram final : public Program {
public:
    AbsentProgram(const compile::Binary& binary, std::size_t shared_bytes)
        : argument_sizes_(binary.argument_sizes), launch_bounds_(binary.launch_bounds), shared_bytes_(shared_bytes) {}

    [[nodiscard]] plugin::LaunchLimits limits(int entry) const override {
        plugin::LaunchLimits limits{.dynamic_shared_bytes = shared_bytes_};
        limits.block_threads = launch_bounds_[entry].value_or(limits.block_threads);
        return limits;
    }
    [[nodiscard]] std::optional<std::vector<std::size_t>> argument_sizes(int entry) const override {
        return argument_sizes_.empty() ? std::nullopt : std::optional(argument_sizes_[entry]);
    }
    void set_constant(int /*constant*/, std::span<const std::byte> /*bytes*/) override { refuse_to_run(); }
    void launch(const plugin::Step& /*step*/, const plugin::Launch& /*shape*/, void** /*arguments*/) override {
        refuse_to_run();
    }

private:
    std::vector<std::vector<std::size_t>> argument_sizes_;
    std::vector<std::optional<unsigned>> launch_bounds_;
    std::size_t shared_bytes_;
};

class AbsentGpu final : public Device {
public:
    explicit AbsentGpu(const Architecture& architecture) : shared_bytes_(architecture.block_shared_kib * 1024) {
        const compile::Toolkit toolkit = compile::find_toolkit();
        // A check that passed under another toolkit than the one asked for would be worth nothing.
        if (!toolkit.passed_over.empty()) fail("{}; set it to a CUDA Toolkit, 12 or later", toolkit.passed_over);
        compiler_ = compile::make_cuda_compiler(architecture.number, toolkit);
        const compile::Nvrtc nvrtc(toolkit);
        name_ = fmt::format("sm_{}, with NVRTC {}", architecture.number, nvrtc.version().text());
        if (const int target = nvrtc.nearest_architecture(architecture.number); target != architecture.number)
            name_ += fmt::format(", as PTX for sm_{}", target);
    }

    [[nodiscard]] Kind kind() const override { return Kind::cuda; }
    [[nodiscard]] std::string name() const override { return name_; }
    [[nodiscard]] const compile::Compiler& compiler() const override { return *compiler_; }
    [[nodiscard]] std::unique_ptr<Memory> allocate(std::size_t /*size_bytes*/) override {
        return std::make_unique<AbsentMemory>();
    }
    [[nodiscard]] std::unique_ptr<Program> load(const compile::Binary& binary) override {
        return std::make_unique<AbsentProgram>(binary, shared_bytes_);
    }

    [[nodiscard]] std::unique_ptr<Image> make_image(const Layout& /*layout*/, Sampling /*sampling*/) override {
        refuse_to_run();
    }
    void stamp(int /*index*/) override { refuse_to_run(); }
    [[nodiscard]] double elapsed_ms(int /*from_stamp*/, int /*to_stamp*/) const override { refuse_to_run(); }
    void mark_progress(unsigned /*mark*/) override { refuse_to_run(); }
    [[nodiscard]] unsigned progress() const override { return 0; }
    void wait() override {}
    [[nodiscard]] Picture picture(Memory& /*memory*/, const Layout& /*layout*/) override { refuse_to_run(); }

private:
    std::size_t shared_bytes_;
    std::unique_ptr<compile::Compiler> compiler_;
    std::string name_;
};

}  // namespace

int parse_architecture(std::string_view name) {
    std::vector<std::string> names;
    for (const Architecture& architecture : architectures) {
        if (names.emplace_back(fmt::format("sm_{}", architecture.number)) == name) return architecture.number;
    }
    fail("\"{}\" must be one of {}", name, join(names));
}

std::unique_ptr<Device> open_absent_gpu(int architecture) {
    const auto* found = std::ranges::find(architectures, architecture, &Architecture::number);
    if (found == architectures.end()) fail("no GPU is sm_{}", architecture);
    return std::make_unique<AbsentGpu>(*found);
}

}  // namespace easel::backend
