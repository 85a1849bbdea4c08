#include <atomic>
#include <cmath>
#include <cstring>

#include "backend/cpu_services.h"
#include "backend/plugin_library.h"
#include "core/parallel.h"
#include "core/stopwatch.h"

namespace easel::backend {
namespace {

class CpuProgram final : public Program {
public:
    CpuProgram(const compile::Binary& binary, std::vector<easel_cpu::Guard>& guards)
        : services_(guards),
          library_(binary.has_host_code ? services_.install_in(binary.image) : binary.image, binary.has_host_code),
          work_ms_(binary.entries.size(), INFINITY) {
        for (const std::string& symbol : binary.entries) entries_.push_back(library_.get<void>(symbol));
        for (const std::string& symbol : binary.constants) constants_.push_back(*library_.get<void* const>(symbol));
    }

    // A GPU's limits, so that what runs here runs there.
    [[nodiscard]] plugin::LaunchLimits limits(int /*entry*/) const override {
        return {.dynamic_shared_bytes = easel_cpu::dynamic_shared_bytes};
    }

    [[nodiscard]] std::optional<std::vector<std::size_t>> argument_sizes(int entry) const override {
        return sizes_up_to_zero(kernel(entry).argument_sizes);
    }

    [[nodiscard]] bool heeds_block(const plugin::Step& step) const override { return step.function.is_kernel; }

    void set_constant(int constant, std::span<const std::byte> bytes) override {
        std::memcpy(constants_[constant], bytes.data(), bytes.size());
    }

    [[nodiscard]] std::span<std::byte> variable(const compile::StaticVariable& variable) const override {
        return {library_.at(variable.offset), variable.size_bytes};
    }

    void launch(const plugin::Step& step, const plugin::Launch& shape, void** arguments) override {
        if (step.function.is_call)
            return library_.call(reinterpret_cast<easel_host::Thunk*>(entries_[step.entry]), step, arguments);
        plugin::Dim3 grid = shape.grid;
        plugin::Dim3 block = shape.block;
        if (!step.function.is_kernel) {
            const auto side = [&](int axis) { return *static_cast<const unsigned*>(arguments[1 + axis]); };
            grid = {(side(0) + easel_cpu::pixel_segment - 1) / easel_cpu::pixel_segment, side(1), side(2)};
            block = {1, 1, 1};
        }
        services_.launch({{grid[0], grid[1], grid[2]}, {block[0], block[1], block[2]}, arguments},
                         kernel(step.entry).run, work_ms_[step.entry]);
    }

private:
    [[nodiscard]] const easel_cpu::Entry& kernel(int entry) const {
        return *static_cast<const easel_cpu::Entry*>(entries_[entry]);
    }

    CpuServices services_;
    PluginLibrary library_;
    std::vector<void*> entries_;   ///< Kernels, and the thunks of calls.
    std::vector<double> work_ms_;  ///< What each entry last took, as for one thread.
    std::vector<void*> constants_;
};

/// Everything happens before the call that asks for it returns.
class CpuDevice final : public Device {
public:
    [[nodiscard]] Kind kind() const override { return Kind::cpu; }
    [[nodiscard]] std::string name() const override {
        return fmt::format("CPU, {} thread{}", loop_threads(), loop_threads() == 1 ? "" : "s");
    }
    [[nodiscard]] const compile::Compiler& compiler() const override { return *compiler_; }

    [[nodiscard]] std::unique_ptr<Memory> allocate(std::size_t size_bytes) override {
        return std::make_unique<CpuMemory>(size_bytes, guards_);
    }
    [[nodiscard]] std::unique_ptr<Image> make_image(const Layout& layout, Sampling sampling) override {
        return std::make_unique<CpuImage>(layout, sampling);
    }
    [[nodiscard]] std::unique_ptr<Program> load(const compile::Binary& binary) override {
        return std::make_unique<CpuProgram>(binary, guards_);
    }

    void stamp(int index) override {
        if (static_cast<std::size_t>(index) >= stamps_ms_.size()) stamps_ms_.resize(index + 1);
        stamps_ms_[index] = clock_.elapsed_ms();
    }

    [[nodiscard]] double elapsed_ms(int from_stamp, int to_stamp) const override {
        return stamps_ms_[to_stamp] - stamps_ms_[from_stamp];
    }
    void mark_progress(unsigned mark) override { progress_ = mark; }
    [[nodiscard]] unsigned progress() const override { return progress_; }
    void wait() override {}
    [[nodiscard]] Picture picture(Memory& memory, const Layout& layout) override { return {memory.handle(), layout}; }

private:
    std::unique_ptr<compile::Compiler> compiler_ = compile::make_cpu_compiler();
    std::vector<easel_cpu::Guard> guards_;
    Stopwatch clock_;
    std::vector<double> stamps_ms_;
    std::atomic<unsigned> progress_ = 0;
};

}  // namespace

std::unique_ptr<Device> open_cpu() { return std::make_unique<CpuDevice>(); }

}  // namespace easel::backend
