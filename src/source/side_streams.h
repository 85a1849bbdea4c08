#pragma once

#include <map>
#include <memory>
#include <vector>

#include "figure/legend.h"

namespace easel::source {

/// The viewer's own place on each CUDA device: a stream that goes ahead of the program's, and some memory. One of the
/// library's own threads uses it; each call makes the device current there. They throw Error after cudaDeviceReset.
class SideStreams {
public:
    SideStreams();
    SideStreams(const SideStreams&) = delete;
    SideStreams& operator=(const SideStreams&) = delete;
    ~SideStreams();

    /// Null for the host.
    [[nodiscard]] CUstream_st* stream(std::optional<int> cuda_device);
    /// The same block each time, until a larger one is asked for. It starts at zero.
    [[nodiscard]] void* memory(std::optional<int> cuda_device, std::size_t size_bytes);
    /// Of the channel that is displayed. Blocks.
    [[nodiscard]] ValueRange finite_range(const Picture& picture);
    /// It blocks, and must not outlive this.
    [[nodiscard]] figure::Sampler sampler() {
        return [this](const Picture& picture, const Lattice& lattice) { return sample(picture, lattice); };
    }
    /// Holds back what is queued on `later` until what `earlier` has now is done.
    void order(int cuda_device, CUstream_st* earlier, CUstream_st* later);

private:
    struct OnDevice;
    OnDevice& on(int cuda_device);
    [[nodiscard]] std::vector<double> sample(const Picture& picture, const Lattice& lattice);

    std::map<int, std::unique_ptr<OnDevice>> devices_;
    std::vector<std::byte> host_;
};

/// Throws Error if the picture's memory has gone with its CUDA context.
void require_alive(const Picture& picture);
[[noreturn]] void fail_after_device_reset();

}  // namespace easel::source
