// The module's parts. It is private to the package, which has the checks, the defaults and the documentation.
#pragma once

#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <cstdint>

#include "easel/view.h"
#include "guest.h"

namespace easel::python {

void bind_arrays(nb::module_& module);
void bind_plugin(nb::module_& module);
void bind_viewer(nb::module_& module);

/// Python has a stream as a number.
inline CUstream_st* stream_at(std::uintptr_t handle) { return reinterpret_cast<CUstream_st*>(handle); }

/// Packed memory in NumPy's shape, for DLPack and buffers. `owner` keeps it alive.
[[nodiscard]] nb::object lend(const View& view, std::optional<int> cuda_device, bool is_writable, nb::handle owner);
[[nodiscard]] nb::object lend(HostArray array);

}  // namespace easel::python
