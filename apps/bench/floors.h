#pragma once

// What the suite asks of CUDA directly, on this thread's device. A build without CUDA has these too; there they throw.

#include "core/picture.h"
#include "rows.h"

namespace easel::bench {

/// Filling an RGBA8 picture.
[[nodiscard]] Figure measure_memset_us(Extent size);
/// Downloading an RGBA8 picture into pinned memory, with the copies queued one behind another.
[[nodiscard]] Figure measure_download_us(Extent size);
/// A loop of launches for each frame, waited for at its end.
[[nodiscard]] Measured measure_jacobi_loop_us();
/// The launcher of launcher.cu, called and waited for.
[[nodiscard]] Figure measure_launcher_us(Extent size);

/// Makes a device's context, and nothing else.
void make_cuda_context(int device);
[[nodiscard]] int multiprocessor_count();
/// Every `step`th row of a picture in device memory. Blocks.
[[nodiscard]] HostArray download_rows(const Picture& picture, int step);
/// The device's memory that is taken, by any process.
[[nodiscard]] double device_bytes_in_use();

}  // namespace easel::bench
