#include <glad/gl.h>

#include <array>
#include <cmath>
#include <thread>

#include "easel/easel.h"
#include "gl/texture.h"
#include "support.h"

namespace easel {
namespace {

using Floats = std::vector<float>;

class GpuLibrary : public testing::Test {
protected:
    void SetUp() override {
        EASEL_NEEDS_GPU();
        context.emplace();
        owner_.emplace();
        stream = *owner_;
    }

    /// What `sampler` gives at each x.
    Floats sample(Sampler<float, 1> sampler, const Floats& places);

    std::optional<tests::CheckedContext> context;
    cudaStream_t stream = nullptr;

private:
    std::optional<Stream> owner_;
};

__global__ void sample_at(Sampler<float, 1> sampler, float* places) {
    places[threadIdx.x] = sampler(places[threadIdx.x]);
}

Floats GpuLibrary::sample(Sampler<float, 1> sampler, const Floats& places) {
    DeviceBuffer<float> buffer(places.size());
    buffer.upload(places, stream);
    sample_at<<<1, places.size(), 0, stream>>>(sampler, buffer.data());
    return buffer.read_back(stream);
}

TEST_F(GpuLibrary, WrapsAndFiltersAsAskedWhetherSharedOrNot) {
    const auto expect = [&](Sampling sampling, const Floats& places, const Floats& expected) {
        const Floats values{10, 20, 30, 40};
        Texture<float, 1> own({4}, sampling);
        own.upload(values, stream);
        EXPECT_EQ(sample(own.sampler(), places), expected);
        SharedTexture<float, 1> shared({4}, sampling);
        shared.upload(values, stream);
        EXPECT_EQ(sample(shared.map(stream).sampler(), places), expected);
    };
    const Floats outside{-0.375f, 1.125f};
    expect({Filter::nearest, Wrap::clamp, Coordinates::unit}, outside, {10, 40});
    expect({Filter::nearest, Wrap::repeat, Coordinates::unit}, outside, {30, 10});
    expect({Filter::nearest, Wrap::mirror, Coordinates::unit}, outside, {20, 40});
    expect({Filter::nearest, Wrap::border, Coordinates::unit}, outside, {0, 0});
    expect({Filter::linear, Wrap::border}, {0, 0.5f, 1.75f}, {5, 10, 22.5f});
}

TEST_F(GpuLibrary, SmallIntegersAreFilteredAsFractions) {
    Texture<unsigned char, 1> bytes({2}, {Filter::linear});
    bytes.upload(std::vector<unsigned char>{0, 255}, stream);
    EXPECT_NEAR(sample(bytes.normalized_sampler(), {0.75f})[0], 0.25f, 1e-4);
    EXPECT_FAILS_WITH("use normalized_sampler()", (void)bytes.sampler());
    Texture<short, 1> shorts({2});
    shorts.upload(std::vector<short>{-32767, 32767}, stream);
    EXPECT_EQ(sample(shorts.normalized_sampler(), {0.5f, 1.5f}), (Floats{-1, 1}));
}

TEST(CheckCuda, NamesTheCallersLineInAFileThatNvccCompiles) {
    const std::string place = "at library_test.cu:" + std::to_string(__LINE__ + 1) + ")";
    const auto fail = [] { check_cuda(cudaErrorInvalidValue, "call"); };
    EXPECT_FAILS_WITH(place, fail());
}

__global__ void stray(Surface<float, 2> surface) {
    surface.write(9, 2, 0);
    surface.write(9, 0, -1);
    surface.write(surface.read(0, 1) + 1, 1, 0);
}

TEST_F(GpuLibrary, ASurfaceIgnoresWritesOutsideItAndReadsZeroThere) {
    WritableTexture<float, 2> texture({2, 1});
    texture.clear(5, stream);
    stray<<<1, 1, 0, stream>>>(texture.surface());
    EXPECT_EQ(texture.read_back(stream), (Floats{5, 1}));
}

TEST_F(GpuLibrary, CopiesHonourAPitchAndRefuseShortMemory) {
    DeviceBuffer<float> padded(5);
    EXPECT_EQ(padded.read_back(stream), Floats(5, 0));
    padded.upload(Floats{1, 2, -1, 3, 4}, stream);
    Texture<float, 2> texture({2, 2});
    texture.copy_from(padded, stream, 12);
    EXPECT_EQ(texture.read_back_array(stream).at(0, 1), 3);
    padded.clear(stream);
    texture.copy_to(padded, stream, 12);
    EXPECT_EQ(padded.read_back(stream), (Floats{1, 2, 0, 3, 4}));
    EXPECT_FAILS_WITH("5 elements is too short", texture.copy_to(padded, stream, 16));
    EXPECT_FAILS_WITH("less than one row", texture.copy_from(padded, stream, 4));
    EXPECT_FAILS_WITH("from 3 elements; it takes 4", texture.upload(Floats(3), stream));
    EXPECT_FAILS_WITH("5 elements cannot be filled from 6", padded.upload(Floats(6), stream));
}

TEST_F(GpuLibrary, RefusesSizesAndSamplingThatCannotWork) {
    EXPECT_FAILS_WITH("this device takes 1 to", Texture<float, 1>({1 << 28}));
    EXPECT_FAILS_WITH("this device takes 1 to", Texture<float, 2>({4, 4, 4}));
    EXPECT_FAILS_WITH("this device takes 1 to", SharedTexture<float, 3>({4, 0, 4}));
    EXPECT_FAILS_WITH("this OpenGL takes 1 to", SharedTexture<float, 2>({100000, 1}));
    EXPECT_FAILS_WITH("out of device memory", DeviceBuffer<float>(std::size_t{1} << 42));
    EXPECT_FAILS_WITH("cannot be empty", SharedBuffer<float>(0));
    EXPECT_FAILS_WITH("cannot be filtered", SharedTexture<int, 1>({4}, {Filter::linear}));
    EXPECT_FAILS_WITH("need unit coordinates", Texture<float, 1>({4}, {.wrap = Wrap::repeat}));
}

TEST_F(GpuLibrary, WhatCudaCannotRegisterIsCopiedWithAReason) {
    const gl::Texture rgb({1, 1}, 2, Format::parse("rgb8"));
    rgb.ref().upload("\1\2\3");
    const BorrowedTexture<uchar4, 2> borrowed(rgb.name());
    EXPECT_EQ(borrowed.sharing(), Sharing::copy);
    EXPECT_NE(borrowed.fallback_reason().find("three channels"), std::string::npos);
    const uchar4 color = borrowed.read_back(stream)[0];
    EXPECT_EQ((std::array<int, 4>{color.x, color.y, color.z, color.w}), (std::array{1, 2, 3, 255}));
    EXPECT_FAILS_WITH("cannot be shared directly", BorrowedTexture<uchar4, 2>(rgb.name(), {}, Sharing::direct));
    EXPECT_FAILS_WITH("is rgb8, but the element type is r32f", BorrowedTexture<float, 2>(rgb.name()));
}

class GpuSharing : public GpuLibrary, public testing::WithParamInterface<Sharing> {
protected:
    static SharedTexture<float, 1> make_texture() { return SharedTexture<float, 1>({3}, {}, GetParam()); }

    static Floats in_gl(const SharedTexture<float, 1>& texture) {
        Floats values(3);
        glGetTextureImage(texture.gl_name(), 0, GL_RED, GL_FLOAT, 12, values.data());
        return values;
    }
};

__global__ void count_up(cudaSurfaceObject_t surface) { surf2Dwrite(threadIdx.x + 1.0f, surface, threadIdx.x * 4, 0); }

__global__ void add(Sampler<float, 1> terms, float* sums) { sums[threadIdx.x] += terms(threadIdx.x + 0.5f); }

TEST_P(GpuSharing, TexturesAndBuffersMapInOneCallWhateverTheirPaths) {
    auto texture = make_texture();
    EXPECT_EQ(texture.sharing(), GetParam());
    SharedBuffer<float> vertices(3, GetParam());
    SharedBuffer<float> pixels(3);
    const Floats from_gl{10, 20, 30};
    glNamedBufferSubData(vertices.gl_name(), 0, 12, from_gl.data());
    {
        const auto [line, sums, copied] = map(stream, texture, vertices, pixels);
        count_up<<<1, 3, 0, stream>>>(line.surface());
        add<<<1, 3, 0, stream>>>(line.sampler(), sums.data());
        add<<<1, 3, 0, stream>>>(line.sampler(), copied.data());
    }
    Floats sums(3);
    glGetNamedBufferSubData(vertices.gl_name(), 0, 12, sums.data());
    EXPECT_EQ(sums, (Floats{11, 22, 33}));
    EXPECT_EQ(pixels.read_back(stream), (Floats{1, 2, 3}));
    EXPECT_EQ(in_gl(texture), (Floats{1, 2, 3}));
}

TEST_P(GpuSharing, ABorrowedBufferIsCopiedClearedAndUnpackedAsPixels) {
    const gl::Buffer own(12);
    auto buffer = SharedBuffer<float>::borrow(own.name(), GetParam());
    DeviceBuffer<float> memory(buffer.size());
    buffer.upload(Floats{4, 5, 6}, stream);
    buffer.copy_to(memory, stream);
    buffer.clear(stream);
    EXPECT_EQ(buffer.read_back(stream), Floats(3, 0));
    buffer.copy_from(memory, stream);
    const auto texture = make_texture();
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer.gl_name());
    glTextureSubImage2D(texture.gl_name(), 0, 0, 0, 3, 1, GL_RED, GL_FLOAT, nullptr);
    EXPECT_EQ(texture.read_back(stream), (Floats{4, 5, 6}));
    EXPECT_FAILS_WITH("has 12 bytes", (void)SharedBuffer<double>::borrow(own.name()));
    EXPECT_FAILS_WITH("not the name of a buffer", (void)SharedBuffer<float>::borrow(999));
    EXPECT_FAILS_WITH("memory of 2", buffer.copy_to({memory.data(), 2}, stream));
}

TEST_P(GpuSharing, AMappedTextureRefusesASecondMapAndGl) {
    auto texture = make_texture();
    auto other = make_texture();
    EXPECT_FAILS_WITH("named twice", (void)map(stream, texture, texture));
    const auto mapped = texture.map(stream);
    EXPECT_FAILS_WITH("cannot be mapped while it is mapped", (void)texture.map(stream));
    EXPECT_FAILS_WITH("cannot be used by GL while it is mapped", (void)texture.gl_name());
    EXPECT_FAILS_WITH("while it is mapped", texture.clear(stream));
    EXPECT_FAILS_WITH("while it is mapped", (void)map(stream, other, texture));
    EXPECT_EQ(in_gl(other), Floats(3, 0));
}

TEST_P(GpuSharing, AMappingMovesAndMayOutliveItsTexture) {
    auto texture = make_texture();
    std::optional<SharedTexture<float, 1>::Mapping> held;
    {
        auto mapped = texture.map(stream);
        held = std::move(mapped);
        EXPECT_FAILS_WITH("moved from", (void)mapped.surface());  // NOLINT(bugprone-use-after-move)
    }
    count_up<<<1, 3, 0, stream>>>(held->surface());
    held.reset();
    EXPECT_EQ(in_gl(texture), (Floats{1, 2, 3}));

    const unsigned name = texture.gl_name();
    held = texture.map(stream);
    texture = make_texture();
    EXPECT_EQ(sample(held->sampler(), {2.5f}), Floats{3});
    held.reset();
    EXPECT_FALSE(glIsTexture(name));
}

TEST_P(GpuSharing, AnotherThreadIsRefusedButMayEndAMapping) {
    auto texture = make_texture();
    std::thread([&] {
        EXPECT_FAILS_WITH("use it on the thread that made it", (void)texture.map(stream));
        EXPECT_FAILS_WITH("no OpenGL context is current", make_texture());
    }).join();
    std::thread([&, mapped = texture.map(stream)] { count_up<<<1, 3, 0, stream>>>(mapped.surface()); }).join();
    EXPECT_EQ(in_gl(texture), (Floats{1, 2, 3}));
}

TEST_P(GpuSharing, ATextureRefusesWorkInAnotherContextAndLeavesThatAlone) {
    std::optional stale = make_texture();
    const tests::CheckedContext next;
    const gl::Texture namesake({1, 1});
    EXPECT_FAILS_WITH("context that it was made in is not current", (void)stale->map(stream));
    stale.reset();
    EXPECT_TRUE(glIsTexture(namesake.name()));
}

TEST_P(GpuSharing, ABorrowedTextureThatChangedIsRefused) {
    detail::Handle<unsigned, gl::delete_texture> own;
    glGenTextures(1, own.out());
    glBindTexture(GL_TEXTURE_2D, own.get());
    const Floats values{7, 8};
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R32F, 2, 1, 0, GL_RED, GL_FLOAT, values.data());
    BorrowedTexture<float, 2> borrowed(own.get(), {}, GetParam());
    EXPECT_EQ(borrowed.read_back(stream), values);
    // The driver itself refuses to redefine a texture that is shared directly.
    if (GetParam() == Sharing::copy) {
        glTexImage2D(GL_TEXTURE_2D, 0, GL_R32F, 8, 8, 0, GL_RED, GL_FLOAT, nullptr);
        EXPECT_FAILS_WITH("was 2x1 r32f when it was borrowed, and is now 8x8", (void)borrowed.map(stream));
    }
    own.reset();
    EXPECT_FAILS_WITH("not the name of a texture", (void)borrowed.map(stream));
}

INSTANTIATE_TEST_SUITE_P(Paths, GpuSharing, testing::Values(Sharing::direct, Sharing::copy),
                         [](const auto& test) { return test.param == Sharing::copy ? "copy" : "direct"; });

template <class T>
__global__ void read_row(MatrixView<T> m, int row, T* out) {
    out[threadIdx.x] = m(row, threadIdx.x);
}

/// A row as a kernel reads it, with the entry past its end.
template <class T>
std::vector<T> row_of(MatrixView<T> matrix, int row, cudaStream_t stream) {
    DeviceBuffer<T> out(matrix.cols() + 1);
    read_row<<<1, out.size(), 0, stream>>>(matrix, row, out.data());
    return out.read_back(stream);
}

TEST_F(GpuLibrary, AMatrixKeepsEveryBitOfDoublesAndInts) {
    const std::vector<double> reals{0.1, 5e-324, -1.7e308, 1 + 0x1p-52, 3, INFINITY};
    const Matrix<double> doubles(StridedMatrix(reals, {2, 3, Order::column_major}));
    EXPECT_EQ(row_of(doubles.view(), 0, stream), (std::vector<double>{0.1, -1.7e308, 3, 0}));
    EXPECT_EQ(row_of(doubles.view(), 1, stream), (std::vector<double>{5e-324, 1 + 0x1p-52, INFINITY, 0}));
    const std::vector<int> whole{2147483647, -16777217};
    const Matrix<int> ints(StridedMatrix(whole, {1, 2}));
    EXPECT_EQ(row_of(ints.view(), 0, stream), (std::vector<int>{2147483647, -16777217, 0}));
    EXPECT_EQ(ints.read_back(stream), whole);
}

__global__ void interpolate(MatrixView<float> m, float* out) { *out = m.interpolated(0.5f, 0.25f); }

TEST_F(GpuLibrary, AMatrixKeepsItsTextureUntilItsShapeChanges) {
    const Floats values{1, 5, 11, 15};
    Matrix<float> matrix(2, 2);
    const MatrixView<float> early = matrix.view();
    EXPECT_EQ(row_of(early, 1, stream), Floats(3, 0));
    matrix = StridedMatrix(values, {2, 2});
    EXPECT_EQ(row_of(early, 1, stream), (Floats{11, 15, 0}));
    DeviceBuffer<float> between(1);
    interpolate<<<1, 1, 0, stream>>>(early, between.data());
    EXPECT_EQ(between.read_back(stream)[0], 7);

    matrix.assign(StridedMatrix(values, {1, 4}), stream);
    EXPECT_FAILS_WITH("this device takes up to", matrix = StridedMatrix(values, {1 << 30, 0}));
    EXPECT_EQ(row_of(matrix.view(), 0, stream), (Floats{1, 5, 11, 15, 0}));
    HostArray column({{1, 2}, 2, {Scalar::u8, 1}});
    column.bytes()[1] = std::byte{9};
    matrix.assign(column, stream);
    EXPECT_EQ(row_of(matrix.view(), 1, stream), (Floats{9, 0}));
    matrix = StridedMatrix(values, {0, 2});
    EXPECT_EQ(matrix.cols(), 2);
    EXPECT_EQ(row_of(matrix.view(), 0, stream), Floats(3, 0));
}

}  // namespace
}  // namespace easel
