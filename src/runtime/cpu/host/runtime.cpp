// The functions of runtime_api.h. Linked into each plugin whose host code runs on the CPU.

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <ctime>

#include "../abi.h"
#include "runtime_api.h"

struct CUevent_st {
    double time_ms = -1;
};

/// Easel's own images are arrays too.
struct cudaArray : easel_cpu::Image {
    [[nodiscard]] char* bytes() const { return static_cast<char*>(data); }
    [[nodiscard]] size_t side(int axis) const { return extent[axis]; }
    [[nodiscard]] size_t element_bytes() const { return size_t{1} * channels * channel_bytes; }
    [[nodiscard]] size_t row_bytes() const { return side(0) * element_bytes(); }
    [[nodiscard]] size_t size_bytes() const { return row_bytes() * side(1) * side(2); }
};

namespace easel_cpu {
namespace {

volatile ServicesSlot slot{EASEL_SERVICES_MARK, nullptr};
thread_local cudaError_t last_error = cudaSuccess;
thread_local bool is_in_kernel = false;
size_t most_shared_bytes = size_t{48} * 1024;

const Services& services() { return *slot.services; }

cudaError_t require(bool condition, cudaError_t error = cudaErrorInvalidValue) {
    return condition ? cudaSuccess : easel_fail(error);
}

bool is_valid(const cudaChannelFormatDesc& format) {
    const bool has_channels =
        (format.y == 0 || format.y == format.x) && format.z == format.w && (format.z == 0 || format.z == format.y);
    return has_channels && (format.x == 8 || format.x == 16 || format.x == 32) && format.f != cudaChannelFormatKindNone;
}

cudaError_t describe(cudaArray& array, const cudaChannelFormatDesc& format, cudaExtent extent, void* data) {
    if (!is_valid(format)) return easel_fail(cudaErrorInvalidChannelDescriptor);
    const auto side = [](size_t length) { return std::max(1, static_cast<int>(length)); };
    array = {{.data = data,
              .extent = {side(extent.width), side(extent.height), side(extent.depth)},
              .channels = (format.x + format.y + format.z + format.w) / format.x,
              .channel_bytes = format.x / 8,
              .is_float = format.f == cudaChannelFormatKindFloat,
              .is_signed = format.f == cudaChannelFormatKindSigned}};
    return cudaSuccess;
}

cudaError_t describe(cudaArray& array, const cudaResourceDesc& resource) {
    if (resource.resType == cudaResourceTypeArray) {
        if (resource.res.array.array == nullptr) return easel_fail(cudaErrorInvalidResourceHandle);
        array = *resource.res.array.array;
    } else if (resource.resType == cudaResourceTypeLinear) {
        const auto& linear = resource.res.linear;
        if (const cudaError_t error = describe(array, linear.desc, {}, linear.devPtr)) return error;
        array.extent[0] = static_cast<int>(linear.sizeInBytes / array.element_bytes());
    } else {
        const auto& rows = resource.res.pitch2D;
        if (const cudaError_t error = describe(array, rows.desc, {rows.width, rows.height, 1}, rows.devPtr))
            return error;
        if (array.row_bytes() != rows.pitchInBytes) return easel_fail(cudaErrorNotSupported);
    }
    return require(array.data != nullptr);
}

/// As Image::wrap has it. In texels, a GPU clamps where it is asked to wrap or mirror.
int wrap_of(cudaTextureAddressMode mode, bool unit_coordinates) {
    if (mode == cudaAddressModeBorder) return 3;
    if (mode == cudaAddressModeClamp || !unit_coordinates) return 0;
    return mode == cudaAddressModeWrap ? 1 : 2;
}

/// One side of a copy, from its first byte.
struct Box {
    char* data = nullptr;
    size_t pitch = 0;
    size_t slice_bytes = 0;
};

/// Without data if the bytes do not fit. Here `at.x` and `size.width` are in bytes.
Box box_of(cudaArray_const_t array, cudaPos at, cudaExtent size) {
    if (array == nullptr || at.x + size.width > array->row_bytes() || at.y + size.height > array->side(1) ||
        at.z + size.depth > array->side(2))
        return {};
    const size_t pitch = array->row_bytes();
    const size_t slice_bytes = pitch * array->side(1);
    return {array->bytes() + at.z * slice_bytes + at.y * pitch + at.x, pitch, slice_bytes};
}

Box box_of(cudaArray_const_t array, cudaPitchedPtr memory, cudaPos at, cudaExtent size) {
    if (array != nullptr) return box_of(array, {at.x * array->element_bytes(), at.y, at.z}, size);
    if (memory.ptr == nullptr) return {};
    const size_t slice_bytes = memory.pitch * memory.ysize;
    return {static_cast<char*>(memory.ptr) + at.z * slice_bytes + at.y * memory.pitch + at.x, memory.pitch,
            slice_bytes};
}

char* bytes_of(cudaArray_const_t array, size_t x_bytes, size_t y, size_t size) {
    if (array == nullptr) return nullptr;
    const size_t offset = y * array->row_bytes() + x_bytes;
    return offset + size <= array->size_bytes() ? array->bytes() + offset : nullptr;
}

}  // namespace
}  // namespace easel_cpu

using namespace easel_cpu;

extern "C" {

cudaError_t easel_fail(cudaError_t error) { return last_error = error; }
cudaError_t cudaPeekAtLastError() { return last_error; }
cudaError_t cudaGetLastError() {
    const cudaError_t error = last_error;
    last_error = cudaSuccess;
    return error;
}

const char* cudaGetErrorName(cudaError_t error) {
#define EASEL_NAME(name, number, text) \
    if (error == (name)) return #name;
    EASEL_ERRORS(EASEL_NAME)
    return "unrecognized error code";
}

const char* cudaGetErrorString(cudaError_t error) {
#define EASEL_TEXT(name, number, text) \
    if (error == (name)) return text;
    EASEL_ERRORS(EASEL_TEXT)
    return "unrecognized error code";
}

cudaError_t cudaMemGetInfo(size_t* free_bytes, size_t* all_bytes) {
    *free_bytes = sysconf(_SC_AVPHYS_PAGES) * sysconf(_SC_PAGESIZE);
    *all_bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    return cudaSuccess;
}

// The limits are a GPU's, so that what runs here runs there.
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
    *properties = {.name = "CPU",
                   .sharedMemPerBlock = size_t{48} * 1024,
                   .sharedMemPerMultiprocessor = size_t{64} * 1024,
                   .totalConstMem = size_t{64} * 1024,
                   .memPitch = 0x7FFFFFFF,
                   .textureAlignment = 512,
                   .major = 7,
                   .minor = 5,
                   .multiProcessorCount = services().threads,
                   .maxThreadsPerBlock = 1024,
                   .maxThreadsPerMultiProcessor = 1024,
                   .maxThreadsDim = {1024, 1024, 64},
                   .maxGridSize = {0x7FFFFFFF, 65535, 65535},
                   .regsPerBlock = 65536,
                   .warpSize = 32,
                   .clockRate = 1'000'000,
                   .canMapHostMemory = 1,
                   .managedMemory = 1,
                   .unifiedAddressing = 1,
                   .integrated = 1};
    size_t free_bytes = 0;
    cudaMemGetInfo(&free_bytes, &properties->totalGlobalMem);
    return require(device == 0, cudaErrorInvalidDevice);
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
    cudaDeviceProp all{};
    if (const cudaError_t error = cudaGetDeviceProperties(&all, device)) return error;
    switch (attribute) {
        case cudaDevAttrMaxThreadsPerBlock: return give(value, all.maxThreadsPerBlock);
        case cudaDevAttrMaxSharedMemoryPerBlock: return give(value, all.sharedMemPerBlock);
        case cudaDevAttrWarpSize: return give(value, all.warpSize);
        case cudaDevAttrClockRate: return give(value, all.clockRate);
        case cudaDevAttrMultiProcessorCount: return give(value, all.multiProcessorCount);
        case cudaDevAttrIntegrated: return give(value, all.integrated);
        case cudaDevAttrComputeMode: return give(value, all.computeMode);
        case cudaDevAttrMaxThreadsPerMultiProcessor: return give(value, all.maxThreadsPerMultiProcessor);
        case cudaDevAttrComputeCapabilityMajor: return give(value, all.major);
        case cudaDevAttrComputeCapabilityMinor: return give(value, all.minor);
    }
    return easel_fail(cudaErrorInvalidValue);
}

void easel_allow_shared_bytes(int bytes) {
    most_shared_bytes = std::clamp<size_t>(bytes, most_shared_bytes, dynamic_shared_bytes);
}

void easel_launch(dim3 grid, dim3 block, size_t shared_bytes, RunBlocks* run, const void* body, double* work_ms) {
    if (is_in_kernel) services().host->trap("a launch from a kernel, which the CPU back end cannot run");
    const size_t threads = size_t{block.x} * block.y * block.z;
    const bool fits = threads >= 1 && threads <= 1024 && std::max(block.x, block.y) <= 1024 && block.z <= 64 &&
                      std::min({grid.x, grid.y, grid.z}) >= 1 && grid.x <= 0x7FFFFFFF &&
                      std::max(grid.y, grid.z) <= 65535;
    if (require(fits, cudaErrorInvalidConfiguration) != cudaSuccess ||
        require(shared_bytes <= most_shared_bytes) != cudaSuccess)
        return;
    void* const argument = const_cast<void*>(body);
    // This thread runs some of the blocks.
    is_in_kernel = true;
    services().launch(services().context, {{grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, &argument}, run,
                      work_ms);
    is_in_kernel = false;
}

cudaError_t cudaMalloc(void** memory, size_t size) {
    if (memory == nullptr) return easel_fail(cudaErrorInvalidValue);
    *memory = size > 0 ? services().allocate(services().context, size) : nullptr;
    return require(size == 0 || *memory != nullptr, cudaErrorMemoryAllocation);
}
cudaError_t cudaMallocManaged(void** memory, size_t size, unsigned /*flags*/) { return cudaMalloc(memory, size); }
cudaError_t cudaMallocAsync(void** memory, size_t size, cudaStream_t /*stream*/) { return cudaMalloc(memory, size); }
cudaError_t cudaMallocHost(void** memory, size_t size) { return cudaMalloc(memory, size); }
cudaError_t cudaHostAlloc(void** memory, size_t size, unsigned /*flags*/) { return cudaMalloc(memory, size); }

// Rows are packed, as a texture's must be.
cudaError_t cudaMallocPitch(void** memory, size_t* pitch, size_t row_bytes, size_t rows) {
    *pitch = row_bytes;
    return cudaMalloc(memory, row_bytes * rows);
}
cudaError_t cudaMalloc3D(cudaPitchedPtr* memory, cudaExtent extent) {
    *memory = {nullptr, extent.width, extent.width, extent.height};
    return cudaMalloc(&memory->ptr, extent.width * extent.height * extent.depth);
}

cudaError_t cudaFree(void* memory) {
    return require(memory == nullptr || services().release(services().context, memory));
}
cudaError_t cudaFreeAsync(void* memory, cudaStream_t /*stream*/) { return cudaFree(memory); }
cudaError_t cudaFreeHost(void* memory) { return cudaFree(memory); }

/// A GPU refuses a copy that runs past the end of an allocation.
static bool easel_reaches(const void* memory, size_t pitch, size_t row_bytes, size_t rows) {
    return memory != nullptr && !services().overruns(services().context, memory, (rows - 1) * pitch + row_bytes);
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t row_bytes, size_t rows,
                         cudaMemcpyKind /*kind*/) {
    if (row_bytes == 0 || rows == 0) return cudaSuccess;
    if (!easel_reaches(to, to_pitch, row_bytes, rows) || !easel_reaches(from, from_pitch, row_bytes, rows))
        return easel_fail(cudaErrorInvalidValue);
    if (rows > 1 && row_bytes > std::min(to_pitch, from_pitch)) return easel_fail(cudaErrorInvalidPitchValue);
    for (size_t y = 0; y < rows; ++y)
        std::memmove(static_cast<char*>(to) + y * to_pitch, static_cast<const char*>(from) + y * from_pitch, row_bytes);
    return cudaSuccess;
}

cudaError_t cudaMemset2D(void* memory, size_t pitch, int value, size_t row_bytes, size_t rows) {
    if (row_bytes == 0 || rows == 0) return cudaSuccess;
    if (!easel_reaches(memory, pitch, row_bytes, rows)) return easel_fail(cudaErrorInvalidValue);
    for (size_t y = 0; y < rows; ++y) std::memset(static_cast<char*>(memory) + y * pitch, value, row_bytes);
    return cudaSuccess;
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format, cudaExtent extent,
                              unsigned flags) {
    if ((flags & (cudaArrayLayered | cudaArrayCubemap)) != 0) return easel_fail(cudaErrorNotSupported);
    if (extent.width == 0) return easel_fail(cudaErrorInvalidValue);
    cudaArray made{};
    if (const cudaError_t error = describe(made, *format, extent, nullptr)) return error;
    if (const cudaError_t error = cudaMalloc(&made.data, made.size_bytes())) return error;
    return give(array, new cudaArray(made));
}
cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width, size_t height,
                            unsigned flags) {
    return cudaMalloc3DArray(array, format, {width, height, 0}, flags);
}
cudaError_t cudaFreeArray(cudaArray_t array) {
    const cudaError_t status = cudaFree(array != nullptr ? array->data : nullptr);
    delete array;
    return status;
}
cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
    const auto bits = [&](int channel) { return channel < array->channels ? 8 * array->channel_bytes : 0; };
    const cudaChannelFormatKind whole = array->is_signed ? cudaChannelFormatKindSigned : cudaChannelFormatKindUnsigned;
    return give(format, cudaChannelFormatDesc{bits(0), bits(1), bits(2), bits(3),
                                              array->is_float ? cudaChannelFormatKindFloat : whole});
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* copy) {
    // The width is in elements if an array takes part, and otherwise in bytes.
    const cudaArray* array = copy->srcArray != nullptr ? copy->srcArray : copy->dstArray;
    const cudaExtent size{copy->extent.width * (array != nullptr ? array->element_bytes() : 1), copy->extent.height,
                          copy->extent.depth};
    const Box to = box_of(copy->dstArray, copy->dstPtr, copy->dstPos, size);
    const Box from = box_of(copy->srcArray, copy->srcPtr, copy->srcPos, size);
    cudaError_t status = require(to.data != nullptr && from.data != nullptr);
    for (size_t z = 0; z < size.depth && status == cudaSuccess; ++z)
        status = cudaMemcpy2D(to.data + z * to.slice_bytes, to.pitch, from.data + z * from.slice_bytes, from.pitch,
                              size.width, size.height, copy->kind);
    return status;
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x_bytes, size_t y, const void* from, size_t pitch,
                                size_t row_bytes, size_t rows, cudaMemcpyKind kind) {
    const Box box = box_of(to, {x_bytes, y, 0}, {row_bytes, rows, 1});
    return cudaMemcpy2D(box.data, box.pitch, from, pitch, row_bytes, rows, kind);
}
cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from, size_t x_bytes, size_t y,
                                  size_t row_bytes, size_t rows, cudaMemcpyKind kind) {
    const Box box = box_of(from, {x_bytes, y, 0}, {row_bytes, rows, 1});
    return cudaMemcpy2D(to, pitch, box.data, box.pitch, row_bytes, rows, kind);
}
cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x_bytes, size_t y, const void* from, size_t size,
                              cudaMemcpyKind kind) {
    return cudaMemcpy(bytes_of(to, x_bytes, y, size), from, size, kind);
}
cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t x_bytes, size_t y, size_t size,
                                cudaMemcpyKind kind) {
    return cudaMemcpy(to, bytes_of(from, x_bytes, y, size), size, kind);
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* texture, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* sampling, const cudaResourceViewDesc* /*view*/) {
    cudaArray image{};
    if (const cudaError_t error = describe(image, *resource)) return error;
    image.normalized = sampling->readMode == cudaReadModeNormalizedFloat && !image.is_float;
    image.linear = sampling->filterMode == cudaFilterModeLinear && resource->resType != cudaResourceTypeLinear;
    image.unit_coordinates = sampling->normalizedCoords != 0 && resource->resType != cudaResourceTypeLinear;
    for (int axis = 0; axis < 3; ++axis)
        image.wrap[axis] = wrap_of(sampling->addressMode[axis], image.unit_coordinates);
    if (image.linear && !image.is_float && !image.normalized) return easel_fail(cudaErrorInvalidFilterSetting);
    return give(texture, new Image(image));
}
cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
    delete reinterpret_cast<Image*>(texture);
    return cudaSuccess;
}
cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* surface, const cudaResourceDesc* resource) {
    const cudaTextureDesc sampling{};
    return resource->resType == cudaResourceTypeArray ? cudaCreateTextureObject(surface, resource, &sampling, nullptr)
                                                      : easel_fail(cudaErrorInvalidValue);
}
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) { return cudaDestroyTextureObject(surface); }

cudaError_t cudaEventCreate(cudaEvent_t* event) { return give(event, new CUevent_st); }
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned /*flags*/) { return cudaEventCreate(event); }
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t /*stream*/) {
    if (event == nullptr) return easel_fail(cudaErrorInvalidResourceHandle);
    timespec now{};
    clock_gettime(CLOCK_MONOTONIC, &now);
    event->time_ms = 1e3 * static_cast<double>(now.tv_sec) + 1e-6 * static_cast<double>(now.tv_nsec);
    return cudaSuccess;
}
cudaError_t cudaEventElapsedTime(float* elapsed_ms, cudaEvent_t start, cudaEvent_t end) {
    if (start == nullptr || end == nullptr || std::min(start->time_ms, end->time_ms) < 0)
        return easel_fail(cudaErrorInvalidResourceHandle);
    return give(elapsed_ms, end->time_ms - start->time_ms);
}
cudaError_t cudaEventDestroy(cudaEvent_t event) {
    delete event;
    return cudaSuccess;
}
}
