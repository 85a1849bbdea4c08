#pragma once

#include <cstddef>

namespace easel::backend {

/// What a thread of a cooperating block has for its local variables and calls.
inline constexpr std::size_t fiber_stack_bytes = std::size_t{256} * 1024;

// easel_cpu::Host's services of the same names.
void run_fibers(unsigned count, void (*body)(void* context, unsigned index), void* context, const unsigned* wanted);
void yield();

}  // namespace easel::backend
