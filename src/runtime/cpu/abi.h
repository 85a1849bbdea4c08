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
    int wrap[3];  ///< An easel::Wrap for each axis.
};

/// Services of the program that loaded the library.
struct Host {
    /// Runs `body(context, i)` for each i below `count` on fibers of this thread, in turn, until all have returned.
    /// No more are started once `*wanted` is 0.
    void (*run_fibers)(unsigned count, void (*body)(void* context, unsigned index), void* context,
                       const unsigned* wanted);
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

/// Runs blocks `first` to `last`, exclusive, on this thread.
using RunBlocks = void(const Launch& launch, std::size_t first, std::size_t last);

/// What host code needs of the program.
struct Services {
    const Host* host;
    int threads;
    void* context;
    /// Fills in the rest of `launch`, and runs it. `work_ms` is what it took the last time, as for one thread.
    void (*launch)(void* context, Launch launch, RunBlocks* run, double* work_ms);
    /// Null if there is no room.
    void* (*allocate)(void* context, std::size_t size);
    /// False unless `allocate` gave it.
    bool (*release)(void* context, void* memory);
    /// Whether the bytes reach into a guard.
    bool (*overruns)(void* context, const void* memory, std::size_t size);
};

/// Static initializers need the services too. So the program finds this by its mark, and fills it in before it loads
/// the library.
struct ServicesSlot {
    char mark[24];
    const Services* services;
};
#define EASEL_SERVICES_MARK "easel's services follow"

/// A launchable kernel.
struct Entry {
    RunBlocks* run;
    const std::size_t* argument_sizes;  ///< Ends with 0.
};

/// A pixel function's kernel has blocks of one thread, each of which fills this many elements of one row.
inline constexpr int pixel_segment = 256;
inline constexpr std::size_t dynamic_shared_bytes = std::size_t{227} * 1024;

}  // namespace easel_cpu
