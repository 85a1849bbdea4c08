#pragma once

// With --debug, GCC's address sanitizer calls these before every load and store.

namespace easel_cpu {

__attribute__((no_sanitize("kernel-address"))) inline void check_access(const void* address, size_t bytes,
                                                                        const char* reason) {
    const Launch* launch = block.launch;
    const char* const first = static_cast<const char*>(address);
    for (size_t i = 0; launch != nullptr && i < launch->guard_count; ++i) {
        if (first + bytes > launch->guards[i].begin && first < launch->guards[i].end) launch->host->trap(reason);
    }
}

}  // namespace easel_cpu

#define EASEL_HOOK extern "C" __attribute__((used, weak, no_sanitize("kernel-address"))) void
#define EASEL_HOOKS(suffix, bytes, ...)                                      \
    EASEL_HOOK __asan_store##suffix##_noabort(void* address __VA_ARGS__) {   \
        easel_cpu::check_access(address, bytes, "a write outside a buffer"); \
    }                                                                        \
    EASEL_HOOK __asan_load##suffix##_noabort(void* address __VA_ARGS__) {    \
        easel_cpu::check_access(address, bytes, "a read outside a buffer");  \
    }
EASEL_HOOKS(1, 1)
EASEL_HOOKS(2, 2)
EASEL_HOOKS(4, 4)
EASEL_HOOKS(8, 8)
EASEL_HOOKS(16, 16)
EASEL_HOOKS(N, count, , long count)
EASEL_HOOK __asan_handle_no_return() {}
EASEL_HOOK __asan_before_dynamic_init(const void*) {}
EASEL_HOOK __asan_after_dynamic_init() {}
#undef EASEL_HOOKS
#undef EASEL_HOOK
