// Lists the OpenCL devices, and computes pi on the best of them.

#include <easel/opencl.h>

#include <iostream>

#include "core/embedded.h"

namespace easel {
std::span<const EmbeddedFile> kernel_files();
}

int main() try {
    namespace cl = easel::cl;
    for (const cl::Platform& platform : cl::platforms()) {
        for (const cl::Device& device : platform.devices) std::cout << platform.name << ": " << device.name << '\n';
    }

    constexpr int group = 64;
    constexpr int groups = 32;
    const cl::Context context;
    const cl::Program program(context, easel::kernel_files()[0].contents);
    const cl::Buffer<float> sums(context, groups);
    const cl::WriteBuffer<float> result(context, 1);

    cl::Executor(program, "strips")
        .set_arguments(sums, cl::Local<float>{group}, 1.0F / (group * groups))
        .run({.size = group * groups, .group = group});
    cl::Executor(program, "total").set_arguments(sums, groups, result).run_task().wait();
    std::cout << "pi is " << result.read_back()[0] << " on " << context.device().name << '\n';
} catch (const easel::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
