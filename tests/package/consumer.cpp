// Saves ramp.png, and prints what this Easel can do with CUDA.
#include <easel/easel.h>
#include <easel/opencl.h>

#include <cstdio>

#ifndef EASEL_HAS_CUDA
#error "Easel::Easel should define EASEL_HAS_CUDA"
#elif EASEL_HAS_CUDA
#include <easel/stream.h>
#endif

int main() {
    easel::HostArray ramp({.extent = {3, 2}, .format = easel::rgba8});
    for (int level = 0; std::byte & channel : ramp.bytes()) channel = static_cast<std::byte>(10 * level++);
    easel::write_array("ramp.png", ramp);

#if EASEL_HAS_CUDA
    try {
        const easel::Stream stream;
        std::puts("made a stream");
    } catch (const easel::Error& error) {
        std::printf("easel::Error: %s\n", error.what());
    }
#else
    std::puts("built without CUDA");
#endif
}
