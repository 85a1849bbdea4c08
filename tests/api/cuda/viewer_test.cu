// What a Viewer promises a program whose kernels run beside it.
#include <easel/kernel/camera.h>

#include <algorithm>

#include "easel/device_buffer.h"
#include "easel/viewer.h"
#include "support.h"

namespace easel::tests {
namespace {

const ViewerOptions served{.kind = ViewerKind::browser, .port = 0};
constexpr Extent field_size{1024, 512};

__device__ float symbol[6] = {0, 1, 2, 3, 4, 5};

__global__ void fill_field(unsigned char* field, int level, long long delay_cycles) {
    for (const long long start = clock64(); clock64() - start < delay_cycles;) continue;
    field[blockIdx.x * blockDim.x + threadIdx.x] = static_cast<unsigned char>(level);
}

__global__ void trap() { __trap(); }

void fill(DeviceBuffer<unsigned char>& field, int level, cudaStream_t stream, long long delay_cycles = 0) {
    fill_field<<<field_size.count() / 256, 256, 0, stream>>>(field.data(), level, delay_cycles);
}

/// -1 unless the whole picture has one level.
int level_of(const HostArray& pixels) {
    const auto* first = reinterpret_cast<const std::uint32_t*>(pixels.bytes().data());
    const auto same = static_cast<std::size_t>(std::count(first, first + pixels.extent().count(), *first));
    return same == pixels.extent().count() ? static_cast<int>(*first & 255U) : -1;
}

TEST(GpuViewer, CopiesInStreamOrderWithoutWaiting) {
    EASEL_NEEDS_GPU();
    const Stream stream;
    const Stream other;
    DeviceBuffer<unsigned char> field(field_size.count());
    DeviceBuffer<unsigned char> later(field_size.count());
    Viewer viewer("order", served);
    fill(field, 1, stream);
    viewer.show("u", view(field, field_size), stream);
    ASSERT_EQ(level_of(viewer.picture("u")), 1);

    fill(field, 2, stream, 200'000'000);
    viewer.show("u", view(field, field_size), stream);
    EXPECT_EQ(cudaStreamQuery(stream), cudaErrorNotReady);
    fill(field, 3, stream);
    EXPECT_EQ(level_of(viewer.picture("u")), 2);

    // The last call wins, though its stream is the quicker one.
    fill(field, 4, stream, 200'000'000);
    viewer.show("u", view(field, field_size), stream);
    fill(later, 5, other);
    viewer.show("u", view(later, field_size), other);
    stream.wait();
    EXPECT_EQ(level_of(viewer.picture("u")), 5);
}

TEST(GpuViewer, TakesEveryKindOfCudaMemoryAndRefusesWhatLeavesIt) {
    EASEL_NEEDS_GPU();
    const Stream stream;
    Viewer viewer("kinds", served);
    void* constant = nullptr;
    check_cuda(cudaGetSymbolAddress(&constant, symbol), "cudaGetSymbolAddress");
    float* managed = nullptr;
    float* pooled = nullptr;
    float* pinned = nullptr;
    float* plain = nullptr;
    check_cuda(cudaMallocManaged(&managed, sizeof symbol), "cudaMallocManaged");
    check_cuda(cudaMallocAsync(&pooled, sizeof symbol, stream), "cudaMallocAsync");
    check_cuda(cudaMallocHost(&pinned, sizeof symbol), "cudaMallocHost");
    check_cuda(cudaMalloc(&plain, sizeof symbol), "cudaMalloc");
    for (float* memory : {static_cast<float*>(constant), managed, pooled, pinned, plain}) {
        if (memory != constant)
            check_cuda(cudaMemcpyAsync(memory, constant, sizeof symbol, cudaMemcpyDefault, stream), "cudaMemcpyAsync");
        viewer.show("u", view(memory, {3, 2}), stream);
        EXPECT_EQ(viewer.picture("u").at(1, 1), 204);
    }
    EXPECT_FAILS_WITH("spans 36 bytes and leaves its allocation, which has 24", viewer.show("u", view(plain, {3, 3})));
    cudaFree(plain);
    EXPECT_FAILS_WITH("has not been freed", viewer.show("u", view(plain, {3, 2})));
    cudaFree(managed);
    cudaFree(pooled);
    cudaFreeHost(pinned);
}

TEST(GpuViewer, LeavesAGraphCaptureAndAWaitingErrorAlone) {
    EASEL_NEEDS_GPU();
    const Stream stream;
    const Stream captured;
    DeviceBuffer<unsigned char> field(field_size.count());
    Viewer viewer("guest", served);
    fill(field, 7, stream);
    fill_field<<<1, 4096, 0, stream>>>(field.data(), 0, 0);
    viewer.show("u", view(field, field_size), stream);
    EXPECT_NE(cudaGetLastError(), cudaSuccess);

    check_cuda(cudaStreamBeginCapture(captured, cudaStreamCaptureModeGlobal), "cudaStreamBeginCapture");
    fill(field, 8, captured);
    EXPECT_FAILS_WITH("being captured", viewer.show("u", view(field, field_size), captured));
    // Meanwhile the viewer's thread takes the first picture.
    viewer.wait_for(0.3);
    detail::Handle<cudaGraph_t, cudaGraphDestroy> graph;
    EXPECT_EQ(cudaStreamEndCapture(captured, graph.out()), cudaSuccess);
    EXPECT_EQ(level_of(viewer.picture("u")), 7);

    viewer.set_orbit({.target = {1, 2, 3}, .distance = 4});
    EXPECT_EQ(viewer.camera().position().z, 7);
}

/// Ends the context while a viewer has a picture of it, and exits with 0 if the viewer then refuses and can be
/// destroyed.
void outlive_context(void (*end_context)()) {
    unsigned char* field = nullptr;
    check_cuda(cudaMalloc(&field, 64), "cudaMalloc");
    {
        Viewer viewer("dead", served);
        viewer.show("u", view(field, {8, 8}));
        std::ignore = viewer.picture("u");
        end_context();
        if (!fails_with("cannot show \"u\"", [&] { viewer.show("u", view(field, {8, 8})); })) std::_Exit(1);
        if (!fails_with("", [&] { std::ignore = viewer.picture("u"); })) std::_Exit(2);
    }
    std::_Exit(0);
}

TEST(GpuViewer, ADeadContextIsAnError) {
    EASEL_NEEDS_GPU();
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto by_trap = [] {
        trap<<<1, 1>>>();
        cudaDeviceSynchronize();
    };
    EXPECT_EXIT(outlive_context(by_trap), testing::ExitedWithCode(0), "");
    EXPECT_EXIT(outlive_context([] { cudaDeviceReset(); }), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace easel::tests
