#pragma once

// The Khronos C++ bindings, as namespace `khronos`. Their inline functions depend on the macros below, so under their
// own name the linker could swap them for those of a program that configures the bindings another way.

#include "cl/status.h"

#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS
#define cl easel_khronos
#include <CL/opencl.hpp>
#undef cl

namespace easel::cl {

namespace khronos = ::easel_khronos;

/// Runs calls to the bindings, and turns their exception into a StatusError.
template <class Calls>
auto checked(Calls calls) {
    try {
        return calls();
    } catch (const khronos::Error& error) {
        check(error.err(), error.what());
        throw;
    }
}

/// Takes a handle over from its wrapper.
template <class Wrapper>
auto adopt(Wrapper wrapper) {
    return detail::Owner<std::remove_pointer_t<typename Wrapper::cl_type>>(std::exchange(wrapper(), nullptr));
}

/// Another reference to a handle, which may be null.
template <class Wrapper>
auto share(typename Wrapper::cl_type handle) {
    return checked([&] { return adopt(Wrapper(handle, true)); });
}

inline khronos::CommandQueue wrap(cl_command_queue queue) { return khronos::CommandQueue(queue, true); }

}  // namespace easel::cl
