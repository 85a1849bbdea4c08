#pragma once

#include "compile/link.h"
#include "compile/toolkit.h"

namespace easel::compile {

/// Old code includes these. What they declared is built in, and one toolkit or another lacks them.
inline constexpr std::array<std::string_view, 4> retired_headers{"surface_functions.h", "texture_fetch_functions.h",
                                                                 "device_functions.h", "math_functions.h"};

/// Runs a toolkit's nvcc. Calls throw Error if it has none.
class Nvcc {
public:
    /// With `needs_ptx`, the driver compiles objects' device code.
    Nvcc(Toolkit toolkit, int architecture, bool needs_ptx, fs::path assets)
        : toolkit_(std::move(toolkit)),
          architecture_(architecture),
          needs_ptx_(needs_ptx),
          assets_(std::move(assets)) {}

    /// The device code alone, with its PTX. `note` ends the message if it fails.
    [[nodiscard]] Output cubin(const std::string& unit, const Attempt& attempt, std::vector<std::string> options,
                               const std::string& note) const;
    /// Host and device code. Throws NeedsRelocation if the device code uses another file's.
    [[nodiscard]] Output object(const std::string& unit, const Attempt& attempt) const;
    [[nodiscard]] Outcome link(const Link& link) const;

private:
    [[nodiscard]] std::vector<std::string> start_of_command() const;
    [[nodiscard]] Outcome run(std::vector<std::string> options, const Attempt& attempt,
                              const TemporaryFolder& folder) const;

    Toolkit toolkit_;
    int architecture_;
    bool needs_ptx_;
    fs::path assets_;
};

}  // namespace easel::compile
