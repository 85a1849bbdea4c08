#pragma once

#include <glad/gl.h>
#include <malloc.h>

#include <filesystem>

#include "support.h"

namespace easel::tests {

/// What this process holds, for leak tests. It needs a current GL context.
struct Usage {
    double host_bytes = 0;
    double device_bytes = 0;
    int gl_objects = 0;
    std::ptrdiff_t files_and_threads = 0;

    static Usage now([[maybe_unused]] bool with_cuda) {
        glFinish();
        std::size_t free_bytes = 0;
        std::size_t total_bytes = 0;
#if EASEL_HAS_CUDA
        if (with_cuda) check_cuda(cudaMemGetInfo(&free_bytes, &total_bytes), "cudaMemGetInfo");
#endif
        const struct mallinfo2 heap = mallinfo2();
        Usage usage{static_cast<double>(heap.uordblks + heap.hblkhd), static_cast<double>(total_bytes - free_bytes)};
        for (unsigned name = 1; name < 8192; ++name)
            usage.gl_objects += glIsTexture(name) + glIsBuffer(name) + glIsProgram(name);
        for (const char* folder : {"/proc/self/fd", "/proc/self/task"})
            usage.files_and_threads += std::distance(std::filesystem::directory_iterator(folder), {});
        return usage;
    }

    /// Over 200 rounds, these bounds catch a leak of 10 KB, or of one object, a round.
    void expect_no_growth_since(const Usage& before, const char* what) const {
        std::printf("growth over %s: host %.0f bytes, device %.0f bytes, %d GL objects, %td files and threads\n", what,
                    host_bytes - before.host_bytes, device_bytes - before.device_bytes, gl_objects - before.gl_objects,
                    files_and_threads - before.files_and_threads);
        EXPECT_LT(host_bytes - before.host_bytes, 2e6);
        EXPECT_LE(device_bytes, before.device_bytes);
        EXPECT_EQ(gl_objects, before.gl_objects);
        // A thread that has been told to stop may take a moment to go.
        EXPECT_LT(files_and_threads - before.files_and_threads, 20);
    }
};

}  // namespace easel::tests
