#pragma once

#include "backend/plugin_library.h"
#include "cu/module.h"

namespace easel::backend {

/// A plugin's host code and kernels, on the current device. The code has its own CUDA runtime, and shares the context.
class CudaLibrary : NonCopyable {
public:
    explicit CudaLibrary(const std::string& image);
    /// Waits for the device.
    ~CudaLibrary() override;

    [[nodiscard]] cu::Kernel kernel(const std::string& symbol) const;
    [[nodiscard]] std::vector<std::size_t> argument_sizes(const std::string& kernel) const;
    [[nodiscard]] std::span<std::byte> variable(const std::string& symbol) const;
    [[nodiscard]] std::span<std::byte> variable(const compile::StaticVariable& variable) const {
        return on_device(library_->at(variable.offset));
    }
    [[nodiscard]] easel_host::Thunk* find_thunk(const std::string& symbol) const;
    /// For a function that takes a stream. It waits for the default stream, as one from cudaStreamCreate does.
    [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }

    /// The function's work comes after all that is in `queue`, and before all that follows. Throws as PluginLibrary
    /// does.
    void call(easel_host::Thunk* thunk, const plugin::Step& step, void** arguments, cudaStream_t queue) const;

private:
    /// The host has a stand-in for each of the device's variables.
    [[nodiscard]] std::span<std::byte> on_device(const void* on_host) const;
    void order(cudaStream_t first, cudaStream_t then) const;

    detail::Handle<cudaStream_t, cudaStreamDestroy> stream_;
    detail::Handle<cudaEvent_t, cudaEventDestroy> event_;
    std::unique_ptr<PluginLibrary> library_;
};

}  // namespace easel::backend
