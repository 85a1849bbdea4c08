#pragma once

#include <optional>

#include "core/shared_library.h"

namespace easel::backend {

/// A shared library loaded from memory, so that a crash leaves no file behind. Debuggers reach it through /proc.
class CpuLibrary {
public:
    explicit CpuLibrary(std::string_view image);
    CpuLibrary(const CpuLibrary&) = delete;
    CpuLibrary& operator=(const CpuLibrary&) = delete;
    ~CpuLibrary();

    template <class T>
    [[nodiscard]] T* get(const std::string& symbol) const {
        return library_->get<T>(symbol);
    }

private:
    int file_;
    std::string path_;
    std::optional<SharedLibrary> library_;
};

}  // namespace easel::backend
