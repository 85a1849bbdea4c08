#pragma once

// Follows the prelude in a CUDA file whose host code runs. What Easel launches or sets is then found through the
// shared library, and not in a cubin.

#include "../host/call.h"

#undef EASEL_KEEP
#define EASEL_KEEP(name, ...) EASEL_VISIBLE const void* const name = (const void*)&__VA_ARGS__;
#undef EASEL_ENTRY
#define EASEL_ENTRY(name, cooperative, ...) \
    EASEL_VISIBLE const easel_host::Kernel name{(const void*)&__VA_ARGS__, easel_host::sizes_of(&__VA_ARGS__)};
#undef EASEL_PIXEL_ENTRY
#define EASEL_PIXEL_ENTRY EASEL_ENTRY
