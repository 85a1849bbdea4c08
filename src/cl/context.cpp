// Devices, contexts and the memory in them.

#include <algorithm>

#include "cl/bindings.h"
#include "core/fail.h"
#include "core/text.h"

namespace easel::cl {
namespace {

constexpr cl_int no_platform = -1001;
constexpr std::array<std::size_t, 3> origin{};

Device describe_device(const khronos::Device& device) {
    const cl_device_type bits = device.getInfo<CL_DEVICE_TYPE>();
    const DeviceType other = (bits & CL_DEVICE_TYPE_CPU) != 0 ? DeviceType::cpu : DeviceType::accelerator;
    return {device.getInfo<CL_DEVICE_NAME>(), device.getInfo<CL_DEVICE_VERSION>(),
            (bits & CL_DEVICE_TYPE_GPU) != 0 ? DeviceType::gpu : other, device()};
}

Device first_device() {
    std::vector<Device> all = devices();
    if (all.empty()) fail("{}", no_device_message());
    return std::move(all[0]);
}

cl_mem_flags flags_of(Access access) {
    if (access == Access::read_write) return CL_MEM_READ_WRITE;
    return access == Access::read ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY;
}

/// Zero if images have no such channel.
cl_channel_type channel_type(Format format) {
    const bool plain = format.encoding == Encoding::plain;
    switch (format.scalar) {
        case Scalar::i8: return CL_SIGNED_INT8;
        case Scalar::u8: return plain ? CL_UNSIGNED_INT8 : CL_UNORM_INT8;
        case Scalar::i16: return CL_SIGNED_INT16;
        case Scalar::u16: return plain ? CL_UNSIGNED_INT16 : CL_UNORM_INT16;
        case Scalar::i32: return CL_SIGNED_INT32;
        case Scalar::u32: return CL_UNSIGNED_INT32;
        case Scalar::f16: return CL_HALF_FLOAT;
        case Scalar::f32: return CL_FLOAT;
        default: return 0;
    }
}

cl_image_format image_format(const Context& context, Format format, cl_mem_object_type type, Access access) {
    if (channel_type(format) == 0 || (format.channels != 1 && format.channels != 2 && format.channels != 4))
        fail("an OpenCL image cannot be {}; use 1, 2 or 4 channels of up to 32 bits", format.name());
    const cl_channel_order four = format.encoding == Encoding::normalized_bgr ? CL_BGRA : CL_RGBA;
    const cl_channel_order fewer = format.channels == 1 ? CL_R : CL_RG;
    const cl_image_format wanted{format.channels == 4 ? four : fewer, channel_type(format)};
    std::vector<khronos::ImageFormat> offered;
    checked([&] { khronos::Context(context.get(), true).getSupportedImageFormats(flags_of(access), type, &offered); });
    if (std::ranges::none_of(offered, [&](const cl_image_format& other) {
            return other.image_channel_order == wanted.image_channel_order &&
                   other.image_channel_data_type == wanted.image_channel_data_type;
        })) {
        fail("{} has no {} images; use four channels, or a buffer", context.device().name, format.name());
    }
    return wanted;
}

void check_image_size(const Device& device, const Layout& layout) {
    const int dimensions = layout.dimensions;
    if (dimensions < 1 || dimensions > 3) fail("an OpenCL image has 1 to 3 dimensions, not {}", dimensions);
    const auto limit = [&](int axis, cl_device_info flat, cl_device_info volume) {
        if (axis >= dimensions) return 1;
        return static_cast<int>(device_info<std::size_t>(device.id, dimensions == 3 ? volume : flat));
    };
    const Extent most{limit(0, CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE3D_MAX_WIDTH),
                      limit(1, CL_DEVICE_IMAGE2D_MAX_HEIGHT, CL_DEVICE_IMAGE3D_MAX_HEIGHT),
                      limit(2, 0, CL_DEVICE_IMAGE3D_MAX_DEPTH)};
    const auto [width, height, depth] = layout.extent;
    if (std::min({width, height, depth}) < 1 || width > most.width || height > most.height || depth > most.depth) {
        fail("a {}D image cannot be {}; on {} each side is from 1 up to {}", dimensions, to_string(layout.extent, 3),
             device.name, to_string(most, 3));
    }
}

}  // namespace

std::vector<Platform> platforms() {
    cl_uint count = 0;
    const cl_int status = clGetPlatformIDs(0, nullptr, &count);
    if (status == no_platform || (status == CL_SUCCESS && count == 0)) return {};
    return checked([] {
        std::vector<khronos::Platform> found;
        khronos::Platform::get(&found);
        std::vector<Platform> all;
        for (const khronos::Platform& platform : found) {
            all.push_back({platform.getInfo<CL_PLATFORM_NAME>(), platform.getInfo<CL_PLATFORM_VERSION>()});
            // A driver whose hardware is missing must not hide the others.
            cl_uint offered = 0;
            if (clGetDeviceIDs(platform(), CL_DEVICE_TYPE_ALL, 0, nullptr, &offered) != CL_SUCCESS) continue;
            std::vector<khronos::Device> its_devices;
            platform.getDevices(CL_DEVICE_TYPE_ALL, &its_devices);
            std::ranges::transform(its_devices, std::back_inserter(all.back().devices), describe_device);
        }
        return all;
    });
}

std::string no_device_message() {
    const std::vector<Platform> all = platforms();
    if (all.empty()) return "there is no OpenCL device; install your GPU's driver, or pocl-opencl-icd for the CPU";
    const auto is_pocl = [](const Platform& platform) { return platform.name == "Portable Computing Language"; };
    if (std::ranges::none_of(all, is_pocl))
        return fmt::format(
            "there is no OpenCL device: the driver \"{}\" is installed, but offers none; pocl-opencl-icd runs on the "
            "CPU",
            all[0].name);
    return "there is no OpenCL device: PoCL is installed, but offers none, as it does when its cache folder "
           "($XDG_CACHE_HOME/pocl or ~/.cache/pocl) cannot be written; set POCL_CACHE_DIR to one that can";
}

std::vector<Device> devices() {
    std::vector<Device> all;
    for (const Platform& platform : platforms()) std::ranges::copy(platform.devices, std::back_inserter(all));
    std::ranges::stable_sort(all, {}, &Device::type);
    return all;
}

Context::Context() : Context(first_device()) {}

Context::Context(Device device) : device_(std::move(device)) {
    if (device_.id == nullptr) fail("the OpenCL device \"{}\" has no id; take one from devices()", device_.name);
    checked([&] {
        const khronos::Device wrapped(device_.id, true);
        khronos::Context context(wrapped);
        queue_ = adopt(khronos::CommandQueue(context, wrapped, CL_QUEUE_PROFILING_ENABLE));
        context_ = adopt(std::move(context));
    });
}

void Context::wait() const { check(clFinish(queue()), "clFinish"); }

template <class Object>
void detail::release(Object* object) noexcept {
    khronos::detail::ReferenceHandler<Object*>::release(object);
}
template void detail::release(cl_context) noexcept;
template void detail::release(cl_command_queue) noexcept;
template void detail::release(cl_mem) noexcept;
template void detail::release(cl_sampler) noexcept;
template void detail::release(cl_program) noexcept;
template void detail::release(cl_kernel) noexcept;
template void detail::release(cl_event) noexcept;

detail::Memory::Memory(const Context& context, std::size_t count, std::size_t element_bytes, Access access)
    : queue_(share<khronos::CommandQueue>(context.queue())), count_(count), element_bytes_(element_bytes) {
    const auto most_bytes = device_info<cl_ulong>(context.device().id, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    if (count > most_bytes / element_bytes) {
        fail("a buffer of {} {}-byte elements is too large; the limit on {} is {} bytes", count, element_bytes,
             context.device().name, most_bytes);
    }
    // OpenCL has no empty buffers, but takes a null one as an argument.
    if (count == 0) return;
    checked([&] {
        khronos::Buffer buffer(khronos::Context(context.get(), true), flags_of(access), count * element_bytes);
        wrap(queue_.get()).enqueueFillBuffer(buffer, cl_uchar{0}, 0, count * element_bytes);
        memory_ = adopt(std::move(buffer));
    });
}

void detail::Memory::check_size(std::size_t size_bytes) const {
    if (size_bytes != count() * element_bytes_)
        fail("the buffer has {} elements, but was given {}", count(), size_bytes / element_bytes_);
}

void detail::Memory::upload(std::span<const std::byte> bytes) {
    check_size(bytes.size());
    if (bytes.empty()) return;
    checked([&] {
        wrap(queue_.get()).enqueueWriteBuffer(khronos::Buffer(get(), true), CL_TRUE, 0, bytes.size(), bytes.data());
    });
}

void detail::Memory::read_back(std::span<std::byte> bytes) const {
    check_size(bytes.size());
    if (bytes.empty()) return;
    checked([&] {
        wrap(queue_.get()).enqueueReadBuffer(khronos::Buffer(get(), true), CL_TRUE, 0, bytes.size(), bytes.data());
    });
}

Image::Image(const Context& context, const Layout& layout, Access access)
    : queue_(share<khronos::CommandQueue>(context.queue())), layout_(layout), access_(access) {
    check_image_size(context.device(), layout);
    constexpr std::array<cl_mem_object_type, 3> types{CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE2D,
                                                      CL_MEM_OBJECT_IMAGE3D};
    const std::array region = region_of(layout.extent);
    const cl_image_desc shape{types[layout.dimensions - 1], region[0], region[1], region[2]};
    const cl_image_format format = image_format(context, layout.format, shape.image_type, access);
    // The bindings have a class for each number of dimensions, where C has one call.
    cl_int status = CL_SUCCESS;
    *memory_.out() = clCreateImage(context.get(), flags_of(access), &format, &shape, nullptr, &status);
    check(status, "clCreateImage");
    const cl_uint4 zero{};
    check(clEnqueueFillImage(queue_.get(), get(), &zero, origin.data(), region.data(), 0, nullptr, nullptr),
          "clEnqueueFillImage");
}

Image::Image(const Context& context, const HostArray& pixels, Access access) : Image(context, pixels.layout(), access) {
    upload(pixels);
}

void Image::upload(const HostArray& pixels) {
    if (const Layout& given = pixels.layout(); given != layout_) {
        fail("the image is {} {}, but was given {} {}", to_string(layout_.extent, layout_.dimensions),
             layout_.format.name(), to_string(given.extent, given.dimensions), given.format.name());
    }
    check(clEnqueueWriteImage(queue_.get(), get(), CL_TRUE, origin.data(), region_of(layout_.extent).data(), 0, 0,
                              pixels.bytes().data(), 0, nullptr, nullptr),
          "clEnqueueWriteImage");
}

HostArray Image::read_back() const {
    HostArray pixels(layout_);
    check(clEnqueueReadImage(queue_.get(), get(), CL_TRUE, origin.data(), region_of(layout_.extent).data(), 0, 0,
                             pixels.bytes().data(), 0, nullptr, nullptr),
          "clEnqueueReadImage");
    return pixels;
}

Sampler::Sampler(const Context& context, Sampling sampling) {
    const bool unit = sampling.coordinates == Coordinates::unit;
    if (!unit && (sampling.wrap == Wrap::repeat || sampling.wrap == Wrap::mirror))
        fail("a sampler that repeats or mirrors cannot count in texels; use unit coordinates");
    constexpr std::array<cl_addressing_mode, 4> modes{CL_ADDRESS_CLAMP_TO_EDGE, CL_ADDRESS_REPEAT,
                                                      CL_ADDRESS_MIRRORED_REPEAT, CL_ADDRESS_CLAMP};
    sampler_ = checked([&] {
        return adopt(khronos::Sampler(khronos::Context(context.get(), true), unit ? CL_TRUE : CL_FALSE,
                                      modes[static_cast<std::size_t>(sampling.wrap)],
                                      sampling.filter == Filter::linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST));
    });
}

detail::Argument detail::describe(const Image& image) {
    return {.kind = ArgumentKind::image,
            .memory = image.get(),
            .access = image.access(),
            .dimensions = image.layout().dimensions};
}

detail::Argument detail::describe(const Sampler& sampler) {
    return {.kind = ArgumentKind::sampler, .sampler = sampler.get()};
}

}  // namespace easel::cl
