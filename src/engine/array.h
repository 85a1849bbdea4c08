// The program's own memory, as the library takes it in.
#pragma once

#include "core/picture.h"
#include "core/strided.h"
#include "cu/context.h"

namespace easel::engine {

/// A view that has been checked against the memory that it points into.
struct Array {
    Strided bytes;
    Layout layout;
    std::optional<int> cuda_device;  ///< Without one, it is in host memory.
    bool is_pinned = false;
    std::shared_ptr<const void> owner;
};

/// Throws Error for a bad shape, a pointer of the wrong kind, or a view that leaves its allocation or readable memory.
/// The items of a batch become the slices of one array.
[[nodiscard]] Array checked_array(const View& view, std::span<const BatchAxis> batch = {});
/// Packed memory that needs no check.
[[nodiscard]] Array packed_array(const void* data, const Layout& layout, std::optional<int> cuda_device);

/// A packed copy, taken after what is queued on `stream`. Blocks.
[[nodiscard]] HostArray read_back(const Array& array, CUstream_st* stream);
[[nodiscard]] HostArray read_back(const Picture& picture);

/// This thread's; 0 without CUDA.
[[nodiscard]] int current_cuda_device();

/// Blocks until a stream of the current device is idle.
void wait_for_stream(CUstream_st* stream);

/// Makes a CUDA device current, if there is one, and restores the thread's own at the end of the scope.
class [[maybe_unused]] DeviceScope {
public:
    explicit DeviceScope(std::optional<int> cuda_device = std::nullopt);

private:
#if EASEL_HAS_CUDA
    cu::RestoredDevice before_;
#endif
};

/// As cu::attach_own_thread, if there is a device.
void attach_own_thread(std::optional<int> cuda_device);

}  // namespace easel::engine
