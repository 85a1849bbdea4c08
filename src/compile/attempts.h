#pragma once

// What is tried, and in which order, until a plugin's C++ compiles. The table is in attempts.cpp.

#include <functional>

#include "compile/device_code.h"
#include "compile/generate.h"

namespace easel::compile {

enum class Purpose : std::uint8_t {
    signatures,
    run,
    axes,    ///< Optimized assembly that is only read.
    quick,   ///< To run until the build for `run` is ready. It is never cached.
    object,  ///< With its host code, to be linked.
};

/// What a file that is compiled to an object is written in. Easel's own runtime is C++, and needs nothing before it.
enum class Dialect : std::uint8_t { cuda, cpp, c, runtime };

/// Ends the attempts at an object, whose device code can only be linked with that of the other files.
struct NeedsRelocation : std::exception {};

/// Ends the attempts at a quick build, where the next would not be quick.
struct NoQuickBuild : std::exception {};

/// NVRTC refused the code. The message is what the user reads if nvcc is not tried.
struct NvrtcError : Error {
    using Error::Error;

    std::string log;
    bool broke_on_macros = false;  ///< As in Nvrtc::Result.
    bool has_nvcc = false;
};

/// Under NVRTC, libcu++ has another int64_t than Linux. Which of the toolkit's headers bring it varies by release.
[[nodiscard]] bool has_clash_of_integers(std::string_view nvrtc_log);

struct Output {
    std::string image;
    std::string assembly;
    std::string guess;              ///< Tells the user of an attempt that they would not expect.
    bool has_dependencies = false;  ///< The compiler has told Sources::on_dependency of all that it read.
    bool was_cached = false;
};

/// What one run of a compiler is given.
struct Attempt {
    /// How CUDA code gets to a cubin. Other code starts over from plain NVRTC.
    struct Route {
        bool libcudacxx_integers = false;
        bool expanded_macros = false;
        bool nvcc = false;
        std::optional<NvrtcError> nvrtc_error;  ///< The last one.
    };

    Sources program;
    Purpose purpose = Purpose::run;
    /// The functions to keep, unless there are exports to define.
    std::vector<std::string> names;
    std::optional<plugin::Exports> exports;
    /// If set, the functions are kept beside the exports, and this may get what a compile for signatures would give.
    std::function<void(Output)> on_signatures;

    // For an object. Its `names` are those of the calls, and are empty where another unit has the function.
    Dialect dialect = Dialect::cuda;
    bool is_relocatable = false;       ///< Its device code and variables are shared with other files.
    std::vector<std::string> reached;  ///< What it declares that the calls may need.

    std::string_view name;  ///< Of the row of the table that led here.
    Naming naming = Naming::by_name;
    Route route;
    std::optional<DeviceCode> device_code;
    std::string program_error;  ///< With `device_code`, the first error of the whole program. An object that starts
                                ///< with one starts without the code that no call needs.
    /// Headers that are missing, or that this back end cannot take, and the message about the last of them.
    std::vector<std::string> unusable_headers;
    std::string header_error;

    [[nodiscard]] const Sources& sources() const { return device_code ? device_code->sources : program; }
    /// The generated text that follows the sources.
    [[nodiscard]] std::string ending() const;
};

/// Calls `compile` until it throws no Error. Throws Error when nothing is left to try.
[[nodiscard]] Output try_attempts(Attempt attempt, const std::function<Output(const Attempt&)>& compile);

}  // namespace easel::compile
