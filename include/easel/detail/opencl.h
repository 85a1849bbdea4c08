#pragma once

// The untyped parts under easel/opencl.h. Not part of the stable interface.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <type_traits>

#include "easel/detail/handle.h"
#include "easel/format.h"

// As CL/cl.h declares them, which leaves the choice of an OpenCL version to the program.
// NOLINTBEGIN(readability-identifier-naming)
struct _cl_device_id;
struct _cl_context;
struct _cl_command_queue;
struct _cl_mem;
struct _cl_sampler;
struct _cl_program;
struct _cl_kernel;
// NOLINTEND(readability-identifier-naming)

namespace easel::cl {
class Context;
enum class Access : std::uint8_t;
}  // namespace easel::cl

namespace easel::cl::detail {

/// Defined for the handles above.
template <class Object>
void release(Object* object) noexcept;

template <class Object>
using Owner = easel::detail::Handle<Object*, release<Object>>;

enum class ArgumentKind : std::uint8_t { value, buffer, image, sampler, local };

/// One argument, borrowed for the call that sets it.
struct Argument {
    ArgumentKind kind = ArgumentKind::value;
    const void* value = nullptr;
    std::size_t size_bytes = 0;      ///< Of a value or of local memory.
    std::optional<Scalar> scalar{};  ///< Of a value or of a buffer's elements, if those are plain numbers.
    _cl_mem* memory = nullptr;
    std::optional<Access> access{};
    int dimensions = 0;
    _cl_sampler* sampler = nullptr;
};

/// What a kernel declares about one argument.
struct Parameter {
    std::string name;
    std::string type;  ///< Without qualifiers. Drivers differ in whether they resolve typedefs.
    ArgumentKind kind = ArgumentKind::value;
    bool readable = true;
    bool writable = false;
    int dimensions = 0;  ///< Of a plain 1D, 2D or 3D image.
    /// False if the driver says nothing of it, in which case the rest means nothing.
    bool is_known = true;
};

template <class T>
constexpr std::optional<Scalar> scalar_of() {
    if constexpr (std::is_floating_point_v<T>) {
        return sizeof(T) == 4 ? Scalar::f32 : Scalar::f64;
    } else if constexpr (std::is_integral_v<T>) {
        const int signed_type = sizeof(T) == 8 ? 6 : sizeof(T) / 2 * 2;
        return static_cast<Scalar>(signed_type + (std::is_signed_v<T> ? 0 : 1));
    } else {
        return std::nullopt;
    }
}

/// A buffer of bytes that starts at zero.
class Memory {
public:
    Memory(const Context& context, std::size_t count, std::size_t element_bytes, Access access);

    /// Both block, and throw Error unless the span is as large as the buffer.
    void upload(std::span<const std::byte> bytes);
    void read_back(std::span<std::byte> bytes) const;

    [[nodiscard]] std::size_t count() const { return memory_ ? count_ : 0; }
    [[nodiscard]] _cl_mem* get() const { return memory_.get(); }

private:
    void check_size(std::size_t size_bytes) const;

    Owner<_cl_command_queue> queue_;
    Owner<_cl_mem> memory_;
    std::size_t count_;
    std::size_t element_bytes_;
};

}  // namespace easel::cl::detail
