// Arrays on their way in, as views, and on their way out, as DLPack.
#include "bindings.h"

namespace easel::python {
namespace {

using Imported = nb::ndarray<nb::ro>;

/// A DLPack tensor. Its producer keeps the memory for as long as this lives.
struct Tensor {
    Imported array;
};

nb::tuple fields_of(const Tensor& tensor) {
    const Imported& array = tensor.array;
    nb::list shape;
    nb::list strides;
    for (std::size_t axis = 0; axis < array.ndim(); ++axis) {
        shape.append(array.shape(axis));
        strides.append(array.stride(axis));
    }
    const nb::dlpack::dtype type = array.dtype();
    return nb::make_tuple(reinterpret_cast<std::uintptr_t>(array.data()), nb::tuple(shape), nb::tuple(strides),
                          nb::make_tuple(type.code, type.bits, type.lanes));
}

nb::dlpack::dtype dtype_of(Scalar scalar) {
    using Code = nb::dlpack::dtype_code;
    const bool is_signed =
        scalar == Scalar::i8 || scalar == Scalar::i16 || scalar == Scalar::i32 || scalar == Scalar::i64;
    const Code code = is_float(scalar) ? Code::Float : (is_signed ? Code::Int : Code::UInt);
    return {static_cast<std::uint8_t>(code), static_cast<std::uint8_t>(8 * size_bytes(scalar)), 1};
}

std::vector<std::size_t> shape_of(const Layout& layout) {
    std::vector<std::size_t> shape;
    if (layout.dimensions >= 3) shape.push_back(layout.extent.depth);
    if (layout.dimensions >= 2) shape.push_back(layout.extent.height);
    shape.push_back(layout.extent.width);
    if (layout.format.channels > 1) shape.push_back(layout.format.channels);
    return shape;
}

/// The sides and the strides are in NumPy's order: depth, height, width, channels.
void make_view(View* view, std::array<int, 4> sides, std::array<std::ptrdiff_t, 4> strides_bytes, int dimensions,
               Scalar scalar, bool is_normalized, Conversion conversion, bool is_on_gpu) {
    const Format format{scalar, sides[3], is_normalized ? Encoding::normalized : Encoding::plain};
    new (view) View{.layout = {{sides[2], sides[1], sides[0]}, dimensions, format},
                    .strides = Strides{strides_bytes[2], strides_bytes[1], strides_bytes[0], strides_bytes[3]},
                    .memory = is_on_gpu ? MemoryKind::device : MemoryKind::automatic,
                    .conversion = conversion};
}

View placed_at(View view, std::uintptr_t address, nb::object owner) {
    view.data = reinterpret_cast<const void*>(address);
    if (!owner.is_none()) view.owner = share(std::move(owner));
    return view;
}

}  // namespace

nb::object lend(const View& view, std::optional<int> cuda_device, bool is_writable, nb::handle owner) {
    const std::vector<std::size_t> shape = shape_of(view.layout);
    const auto as = [&]<class Array>(std::type_identity<Array>) {
        return nb::cast(Array(const_cast<void*>(view.data), shape.size(), shape.data(), owner, nullptr,
                              dtype_of(view.layout.format.scalar),
                              cuda_device ? nb::device::cuda::value : nb::device::cpu::value, cuda_device.value_or(0)));
    };
    return is_writable ? as(std::type_identity<nb::ndarray<nb::array_api>>{})
                       : as(std::type_identity<nb::ndarray<nb::array_api, nb::ro>>{});
}

nb::object lend(HostArray array) {
    auto* const kept = new HostArray(std::move(array));
    const nb::capsule owner(kept, [](void* ended) noexcept { delete static_cast<HostArray*>(ended); });
    return lend(view(*kept), std::nullopt, true, owner);
}

void bind_arrays(nb::module_& module) {
    nb::enum_<Scalar>(module, "Scalar")
        .value("int8", Scalar::i8)
        .value("uint8", Scalar::u8)
        .value("int16", Scalar::i16)
        .value("uint16", Scalar::u16)
        .value("int32", Scalar::i32)
        .value("uint32", Scalar::u32)
        .value("int64", Scalar::i64)
        .value("uint64", Scalar::u64)
        .value("float16", Scalar::f16)
        .value("float32", Scalar::f32)
        .value("float64", Scalar::f64);
    nb::enum_<Conversion>(module, "Conversion")
        .value("none", Conversion::none)
        .value("from_bfloat16", Conversion::from_bfloat16)
        .value("magnitude", Conversion::magnitude);
    nb::class_<Tensor>(module, "Tensor").def(nb::init<Imported>()).def("fields", fields_of);
    nb::class_<View>(module, "View")
        .def("__init__", make_view)
        .def("at", placed_at, nb::arg("address"), nb::arg("owner").none());
}

}  // namespace easel::python
