#pragma once

// What the CPU back end and the libraries that it compiles agree on.

#include <cstddef>

namespace easel_cpu {

/// What a texture or surface handle points to.
struct Image {
    void* data;
    int extent[3];
    int channels;
    int channel_bytes;
    bool is_float;
    bool is_signed;
    bool normalized;
    bool linear;
    bool unit_coordinates;
    int wrap;  ///< An easel::Wrap.
};

/// Services of the program that loaded the library.
struct Host {
    /// Runs `body(context, i)` for each i below `count` on fibers of this thread, in turn, until all have returned.
    void (*run_fibers)(unsigned count, void (*body)(void* context, unsigned index), void* context);
    /// Lets the next fiber run.
    void (*yield)();
    /// Ends the process as a crash would, giving `reason`.
    void (*trap)(const char* reason);
};

/// A stretch of memory that kernels must not touch.
struct Guard {
    const char* begin;
    const char* end;
};

struct Launch {
    unsigned grid[3];
    unsigned block[3];
    void* const* arguments;
    const Host* host;
    const Guard* guards;
    std::size_t guard_count;
};

/// A launchable kernel.
struct Entry {
    /// Runs blocks `first` to `last`, exclusive, on this thread.
    void (*run)(const Launch& launch, std::size_t first, std::size_t last);
    const std::size_t* argument_sizes;  ///< Ends with 0.
};

/// A pixel function's kernel has blocks of one thread, each of which fills this many elements of one row.
inline constexpr int pixel_segment = 256;
inline constexpr std::size_t dynamic_shared_bytes = std::size_t{227} * 1024;

}  // namespace easel_cpu
