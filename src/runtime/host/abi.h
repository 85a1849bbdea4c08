#pragma once

// What Easel and a library of host code agree on, on CUDA and on the CPU.

#include <cstddef>

namespace easel_host {

/// Calls one of the user's functions. Returns its result, if that is an enum, and otherwise 0.
using Thunk = int(void* const* arguments);

struct Ending {
    enum Kind : unsigned char {
        returned,
        failed,   ///< With a CUDA error. The text is a whole clause.
        stopped,  ///< By `exit` or an exception. The text says which.
    } kind;
    char text[500];
};

/// `easel_run_call`. With `returns_status`, the thunk's result is a cudaError_t.
using RunCall = void(Thunk* thunk, void* const* arguments, bool returns_status, Ending* ending);
/// `easel_lend`: from now on, the code's `free` and `delete` of this memory do nothing.
using Lend = void(void* memory);
/// `easel_unload`: runs the static destructors, then frees what they have left.
using Unload = void();

/// On CUDA, a kernel that Easel launches itself.
struct Kernel {
    const void* function;
    const std::size_t* argument_sizes;  ///< Ends with 0.
};

}  // namespace easel_host
