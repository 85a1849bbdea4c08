// Every element type, in every dimension and every use. The typed code is kept short, as there are 72 copies of it.
#include <glad/gl.h>

#include "easel/shared_texture.h"
#include "easel/texture.h"
#include "gl/texture.h"
#include "interop/patterns.h"
#include "support.h"

namespace easel {
namespace {

using tests::expect_bytes;

__device__ int flat_index() { return (blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x; }

template <class Value, int N>
__global__ void sample_all(Sampler<Value, N> sampler, void* out) {
    const float x = threadIdx.x + 0.5f;
    Value& value = static_cast<Value*>(out)[flat_index()];
    if constexpr (N == 1) value = sampler(x);
    if constexpr (N == 2) value = sampler(x, blockIdx.x + 0.5f);
    if constexpr (N == 3) value = sampler(x, blockIdx.x + 0.5f, blockIdx.y + 0.5f);
}

template <class T, int N>
__global__ void exchange_all(Surface<T, N> surface, void* memory) {
    T& slot = static_cast<T*>(memory)[flat_index()];
    const T before = surface.read(threadIdx.x, blockIdx.x, blockIdx.y);
    surface.write(slot, threadIdx.x, blockIdx.x, blockIdx.y);
    slot = before;
}

/// Two patterns of one layout, and device memory to pass them through.
class Bench {
public:
    explicit Bench(const Layout& shape)
        : layout(shape),
          first(tests::pattern(shape, 1)),
          second(tests::pattern(shape, 2)),
          memory_(shape.size_bytes() * 2) {}

    [[nodiscard]] dim3 grid() const { return dim3(layout.extent.height, layout.extent.depth); }
    [[nodiscard]] void* memory() const { return memory_.data(); }
    void load(const HostArray& values) const {
        linear(values).upload(values.bytes().data(), values.bytes().size(), stream);
    }

    void expect_memory(const HostArray& expected, const char* what) const {
        check_cuda(cudaGetLastError(), what);
        HostArray found(expected.layout());
        linear(expected).read_back(found.bytes().data(), stream);
        expect_bytes(found.bytes().data(), expected, what);
        linear(expected).clear(stream);
    }

    void expect_sampled(const HostArray& stored) const {
        const bool half = layout.format.scalar == Scalar::f16;
        expect_memory(half ? stored.converted({Scalar::f32, layout.format.channels}) : stored, "sampled");
    }

    void expect_in_gl(unsigned name, const HostArray& expected) const {
        HostArray found(layout);
        gl::TextureRef::describe(name).read_back(found.bytes().data());
        expect_bytes(found.bytes().data(), expected, "CUDA to GL");
    }

    [[nodiscard]] HostArray filled_with_first_element() const {
        HostArray filled(layout);
        for (std::size_t i = 0; i < layout.size_bytes(); ++i) {
            filled.bytes()[i] = first.bytes()[i % layout.format.element_bytes()];
        }
        return filled;
    }

    Layout layout;
    HostArray first;
    HostArray second;
    Stream stream;

private:
    [[nodiscard]] detail::Linear linear(const HostArray& values) const { return {memory(), values.bytes().size()}; }

    DeviceMemory memory_;
};

/// Leaves the second pattern in the texture.
template <class Core, class T, int N>
[[gnu::noinline]] void check_transfers(detail::BasicTexture<Core, T, N>& texture, const Bench& bench) {
    const std::size_t count = texture.extent().count();
    const auto* first = reinterpret_cast<const T*>(bench.first.bytes().data());
    expect_bytes(texture.read_back(bench.stream).data(), HostArray(bench.layout), "new");
    texture.clear(*first, bench.stream);
    expect_bytes(texture.read_back(bench.stream).data(), bench.filled_with_first_element(), "cleared");
    texture.upload({first, count}, bench.stream);
    texture.copy_to({static_cast<T*>(bench.memory()), count}, bench.stream);
    bench.expect_memory(bench.first, "uploaded and copied out");
    bench.load(bench.second);
    texture.copy_from({static_cast<const T*>(bench.memory()), count}, bench.stream);
    expect_bytes(texture.read_back(bench.stream).data(), bench.second, "copied in and read back");
}

template <class Value, int N>
[[gnu::noinline]] void expect_samples(Sampler<Value, N> sampler, const Bench& bench, const HostArray& stored) {
    sample_all<<<bench.grid(), bench.layout.extent.width, 0, bench.stream>>>(sampler, bench.memory());
    bench.expect_sampled(stored);
}

template <class T, int N>
[[gnu::noinline]] void exchange(Surface<T, N> surface, const Bench& bench, const HostArray& from, const HostArray& to) {
    bench.load(to);
    exchange_all<<<bench.grid(), bench.layout.extent.width, 0, bench.stream>>>(surface, bench.memory());
    bench.expect_memory(from, "read through a surface");
}

template <class T, int N>
void check_device_uses(const Bench& bench) {
    Texture<T, N> sampled(bench.layout.extent);
    check_transfers(sampled, bench);
    expect_samples(sampled.sampler(), bench, bench.second);

    WritableTexture<T, N> written(bench.layout.extent);
    check_transfers(written, bench);
    exchange(written.surface(), bench, bench.second, bench.first);
    expect_samples(written.sampler(), bench, bench.first);
}

template <class T, int N>
void check_gl_uses(const Bench& bench, Sharing sharing, const gl::TextureRef& existing) {
    BorrowedTexture<T, N> borrowed(existing.name, {}, existing.target == GL_TEXTURE_1D ? Sharing::automatic : sharing);
    check_transfers(borrowed, bench);
    bench.expect_in_gl(existing.name, bench.second);
    existing.upload(bench.first.bytes().data());
    expect_samples(borrowed.map(bench.stream).sampler(), bench, bench.first);

    SharedTexture<T, N> shared(bench.layout.extent, {}, sharing);
    check_transfers(shared, bench);
    gl::TextureRef::describe(shared.gl_name()).upload(bench.first.bytes().data());
    expect_samples(shared.map(bench.stream).sampler(), bench, bench.first);
    exchange(shared.map(bench.stream).surface(), bench, bench.first, bench.second);
    bench.expect_in_gl(shared.gl_name(), bench.second);
}

struct Case {
    Format format;
    int dimensions;
    void (*device_uses)(const Bench&);
    void (*gl_uses)(const Bench&, Sharing, const gl::TextureRef&);
};

template <class... T>
std::vector<Case> cases_of() {
    return {Case{format_of<T>, 1, check_device_uses<T, 1>, check_gl_uses<T, 1>}...,
            Case{format_of<T>, 2, check_device_uses<T, 2>, check_gl_uses<T, 2>}...,
            Case{format_of<T>, 3, check_device_uses<T, 3>, check_gl_uses<T, 3>}...};
}

std::vector<Case> every_case() {
    return cases_of<signed char, char2, char4, unsigned char, uchar2, uchar4, short, short2, short4, unsigned short,
                    ushort2, ushort4, int, int2, int4, unsigned, uint2, uint4, __half, __half2, Half4, float, float2,
                    float4>();
}

void check_every_gl_use(Sharing sharing) {
    const tests::CheckedContext context;
    for (const Case& each : every_case()) {
        for (const Extent extent : {tests::odd_extent(each.dimensions), Extent{1}}) {
            const Bench bench({extent, each.dimensions, each.format});
            const auto borrow = [&](const gl::TextureRef& existing) {
                existing.clear();
                each.gl_uses(bench, sharing, existing);
            };
            borrow(gl::Texture(extent, each.dimensions, each.format).ref());
            if (each.dimensions == 1) {
                detail::Handle<unsigned, gl::delete_texture> line;
                glCreateTextures(GL_TEXTURE_1D, 1, line.out());
                glTextureStorage1D(line.get(), 1, gl::internal_format(each.format), extent.width);
                borrow(gl::TextureRef::describe(line.get()));
            } else if (each.format.encoding == Encoding::normalized) {
                borrow(gl::Texture(extent, each.dimensions, {each.format.scalar, each.format.channels}).ref());
            }
        }
    }
}

TEST(GpuRoundTrip, EveryTypeAndDimensionIsExactInCudaAlone) {
    EASEL_NEEDS_GPU();
    for (const Case& each : every_case()) {
        for (const Extent extent : {tests::odd_extent(each.dimensions), Extent{1}}) {
            each.device_uses(Bench({extent, each.dimensions, each.format}));
        }
    }
}

TEST(GpuRoundTrip, EveryTypeAndDimensionIsExactBothWaysWhenSharedDirectly) {
    EASEL_NEEDS_GPU();
    check_every_gl_use(Sharing::direct);
}

TEST(GpuRoundTrip, EveryTypeAndDimensionIsExactBothWaysWhenCopied) {
    EASEL_NEEDS_GPU();
    check_every_gl_use(Sharing::copy);
}

}  // namespace
}  // namespace easel
