#pragma once

#include <vector>

#include "compile/toolkit.h"
#include "core/shared_library.h"

namespace easel::compile {

/// NVIDIA's run-time compiler, opened late so that the program starts without it. Any thread may use it.
class Nvrtc {
public:
    struct Header {
        std::string name;
        std::string text;
    };
    struct Result {
        bool succeeded = false;
        std::string log;
        std::string ptx;
        std::string cubin;  ///< Empty for a virtual architecture.
    };

    /// Throws Error, with the fix, if the library cannot be found.
    explicit Nvrtc(const Toolkit& toolkit);

    [[nodiscard]] std::string version() const;
    /// Ascending, as in 75, 80, 86.
    [[nodiscard]] std::vector<int> architectures() const;
    [[nodiscard]] Result compile(const std::string& source, const std::vector<Header>& headers,
                                 const std::vector<std::string>& options) const;

private:
    SharedLibrary library_;
};

}  // namespace easel::compile
