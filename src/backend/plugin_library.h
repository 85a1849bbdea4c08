#pragma once

#include <optional>

#include "backend/device.h"
#include "core/shared_library.h"
#include "runtime/host/abi.h"

namespace easel::backend {

/// A plugin's shared library, loaded from memory so that a crash leaves no file behind. Debuggers reach it through
/// /proc.
class PluginLibrary {
public:
    /// Runs its static initializers. With `has_host_code`, what that code allocates is freed when this goes.
    PluginLibrary(std::string_view image, bool has_host_code);
    PluginLibrary(const PluginLibrary&) = delete;
    PluginLibrary& operator=(const PluginLibrary&) = delete;
    ~PluginLibrary();

    /// Also finds the symbols of the libraries that it needs.
    template <class T>
    [[nodiscard]] T* get(const std::string& symbol) const {
        return library_->get<T>(symbol);
    }

    /// What lies so far from the library's start.
    [[nodiscard]] std::byte* at(std::size_t offset) const { return library_->base() + offset; }

    /// Calls a host function through its thunk. Throws Stopped, or Error for a CUDA error.
    void call(easel_host::Thunk* thunk, const plugin::Step& step, void** arguments) const;

private:
    int file_;
    std::string path_;
    std::optional<SharedLibrary> library_;
    easel_host::RunCall* run_call_ = nullptr;
    easel_host::Lend* lend_ = nullptr;
    easel_host::Unload* unload_ = nullptr;
};

}  // namespace easel::backend
