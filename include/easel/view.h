#pragma once

#include <concepts>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include "easel/error.h"
#include "easel/host_array.h"

struct __half;  // NOLINT(readability-identifier-naming): CUDA's.
struct CUstream_st;

namespace easel {

enum class MemoryKind : std::uint8_t {
    automatic,  ///< CUDA is asked.
    host,
    device,  ///< Managed memory counts as this.
};

/// The steps from an element to its neighbours, and from one of its channels to the next. They may be 0 or negative.
/// Each axis that has more than one element needs its step.
struct Strides {
    std::optional<std::ptrdiff_t> x_bytes{};
    std::optional<std::ptrdiff_t> y_bytes{};
    std::optional<std::ptrdiff_t> z_bytes{};
    std::optional<std::ptrdiff_t> channel_bytes{};  ///< Without it, an element's channels lie side by side.
};

/// How a channel is made from stored numbers that no Format describes.
enum class Conversion : std::uint8_t {
    none,
    from_bfloat16,  ///< The format must have 32-bit floats.
    magnitude,      ///< Of a complex number: two of the format's 32- or 64-bit floats, side by side.
};

/// Borrowed memory, on a CUDA device or the host: an image, a matrix or a volume.
struct View {
    const void* data = nullptr;  ///< The first channel of element (0, 0, 0).
    Layout layout{};
    std::optional<Strides> strides{};  ///< Without them it is packed, x fastest.
    /// When it is stated, a pointer of the other kind is an error.
    MemoryKind memory = MemoryKind::automatic;
    /// If set, it is held for as long as the memory is needed.
    std::shared_ptr<const void> owner{};
    /// The layout's format is what this gives. The strides are those of what is stored.
    Conversion conversion = Conversion::none;
};

/// One way in which a view repeats in memory, such as the items of a batch or the steps of a sequence.
struct BatchAxis {
    std::string name;
    int count = 1;
    std::ptrdiff_t step_bytes = 0;  ///< It may be 0 or negative.
    int start = 0;                  ///< Which is shown until the user chooses another.
    friend bool operator==(const BatchAxis&, const BatchAxis&) = default;
};

namespace detail {

template <class T>
concept Number = std::is_arithmetic_v<T> || std::is_same_v<T, __half>;

template <class T>
concept StartsWithX = Number<decltype(T::x)>;

/// A std::array or a std::complex.
template <class T>
concept HoldsNumbers = Number<typename T::value_type> &&
                       (requires { std::tuple_size<T>::value; } || requires(const T& number) { number.imag(); });

/// A number, or several of one type.
template <class T>
concept Viewable = Number<T> || StartsWithX<T> || HoldsNumbers<T>;

template <class T>
constexpr auto first_channel() {
    if constexpr (StartsWithX<T>) {
        return std::type_identity<decltype(T::x)>{};
    } else {
        return std::type_identity<typename T::value_type>{};
    }
}

template <Viewable T>
constexpr Format element_format() {
    if constexpr (!Number<T>) {
        Format format = element_format<typename decltype(first_channel<T>())::type>();
        format.channels = static_cast<int>(sizeof(T) / size_bytes(format.scalar));
        return format;
    } else if constexpr (std::is_same_v<T, __half>) {
        return {Scalar::f16, 1};
    } else if constexpr (std::is_floating_point_v<T>) {
        static_assert(sizeof(T) <= sizeof(double), "long double cannot be viewed");
        return {sizeof(T) == sizeof(float) ? Scalar::f32 : Scalar::f64, 1};
    } else {
        constexpr int width = sizeof(T) == 8 ? 3 : static_cast<int>(sizeof(T)) / 2;
        constexpr bool is_fraction = std::is_unsigned_v<T> && sizeof(T) <= 2 && !std::is_same_v<T, bool>;
        return {static_cast<Scalar>(2 * width + (std::is_unsigned_v<T> ? 1 : 0)), 1,
                is_fraction ? Encoding::normalized : Encoding::plain};
    }
}

void require_elements(std::size_t count, Extent extent);
void require_bytes(std::size_t size_bytes, const Layout& layout);

}  // namespace detail

/// Elements of any format. Rows lie `pitch_bytes` apart, or are packed if that is 0. Throws Error if they overlap.
[[nodiscard]] View view(const void* data, Extent extent, Format format, std::size_t pitch_bytes = 0);

/// The format comes from the type. Unsigned 8- and 16-bit channels count as 0..1, as in picture files.
template <detail::Viewable T>
[[nodiscard]] View view(const T* data, Extent extent, std::size_t pitch_bytes = 0) {
    return view(data, extent, detail::element_format<T>(), pitch_bytes);
}

[[nodiscard]] View view(const void* data, Extent extent, Format format, const Strides& strides);

template <detail::Viewable T>
[[nodiscard]] View view(const T* data, Extent extent, const Strides& strides) {
    return view(data, extent, detail::element_format<T>(), strides);
}

/// A std::vector, a DeviceBuffer or the like. Throws Error unless it has as many elements as the extent.
template <class Container>
    requires requires(const Container& elements) { view(elements.data(), Extent{}, elements.size()); }
[[nodiscard]] View view(const Container& elements, Extent extent) {
    detail::require_elements(elements.size(), extent);
    return view(elements.data(), extent);
}

/// The same bytes as another format, such as floats that are rgb32f. Throws Error unless they fill the extent exactly.
template <class Container>
    requires requires(const Container& elements) { view(elements.data(), Extent{}, elements.size()); }
[[nodiscard]] View view(const Container& elements, Extent extent, Format format) {
    View all = view(elements.data(), extent, format);
    detail::require_bytes(elements.size() * sizeof *elements.data(), all.layout);
    return all;
}

[[nodiscard]] inline View view(const HostArray& array) {
    return {.data = array.bytes().data(), .layout = array.layout(), .memory = MemoryKind::host};
}

}  // namespace easel
