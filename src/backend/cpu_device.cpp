#include <atomic>
#include <cmath>
#include <cstring>

#include "backend/cpu_fibers.h"
#include "backend/cpu_library.h"
#include "backend/cpu_memory.h"
#include "core/crash.h"
#include "core/parallel.h"
#include "core/stopwatch.h"

namespace easel::backend {
namespace {

constexpr easel_cpu::Host host{run_fibers, yield, crash};

class CpuProgram final : public Program {
public:
    CpuProgram(const compile::Binary& binary, const std::vector<easel_cpu::Guard>& guards)
        : library_(binary.image), work_ms_(binary.entries.size(), INFINITY), guards_(guards) {
        for (const std::string& symbol : binary.entries)
            entries_.push_back(library_.get<const easel_cpu::Entry>(symbol));
        for (const std::string& symbol : binary.constants) constants_.push_back(*library_.get<void* const>(symbol));
    }

    // A GPU's limits, so that what runs here runs there.
    [[nodiscard]] plugin::LaunchLimits limits(int /*entry*/) const override {
        return {.dynamic_shared_bytes = easel_cpu::dynamic_shared_bytes};
    }

    [[nodiscard]] std::optional<std::vector<std::size_t>> argument_sizes(int entry) const override {
        std::vector<std::size_t> sizes;
        for (const std::size_t* size = entries_[entry]->argument_sizes; *size != 0; ++size) sizes.push_back(*size);
        return sizes;
    }

    [[nodiscard]] bool heeds_block(const plugin::Step& step) const override { return step.function.is_kernel; }

    void set_constant(int constant, std::span<const std::byte> bytes) override {
        std::memcpy(constants_[constant], bytes.data(), bytes.size());
    }

    void launch(const plugin::Step& step, const plugin::Launch& shape, void** arguments) override {
        plugin::Dim3 grid = shape.grid;
        plugin::Dim3 block = shape.block;
        if (!step.function.is_kernel) {
            const auto side = [&](int axis) { return *static_cast<const unsigned*>(arguments[1 + axis]); };
            grid = {(side(0) + easel_cpu::pixel_segment - 1) / easel_cpu::pixel_segment, side(1), side(2)};
            block = {1, 1, 1};
        }
        const easel_cpu::Launch launch{{grid[0], grid[1], grid[2]},
                                       {block[0], block[1], block[2]},
                                       arguments,
                                       &host,
                                       guards_.data(),
                                       guards_.size()};
        const std::size_t blocks = std::size_t{grid[0]} * grid[1] * grid[2];
        const easel_cpu::Entry& entry = *entries_[step.entry];
        const auto run_blocks = [&](std::size_t first, std::size_t end) { entry.run(launch, first, end); };
        prepare_thread_for_crash();
        work_ms_[step.entry] = parallel_for(blocks, work_ms_[step.entry], std::cref(run_blocks));
    }

private:
    CpuLibrary library_;
    std::vector<const easel_cpu::Entry*> entries_;
    std::vector<double> work_ms_;  ///< What each entry last took, as for one thread.
    std::vector<void*> constants_;
    const std::vector<easel_cpu::Guard>& guards_;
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
