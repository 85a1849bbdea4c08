#include <vpx/vp8dx.h>
#include <vpx/vpx_decoder.h>

#include <random>

#include "support.h"
#include "web/host_picture.h"
#include "web/video_encoder.h"

#if EASEL_HAS_CUDA
#include "easel/device_memory.h"
#endif

namespace easel::web {
namespace {

std::vector<std::uint32_t> random_pixels(Extent extent, unsigned seed) {
    std::vector<std::uint32_t> pixels(extent.count());
    std::ranges::generate(pixels, std::mt19937(seed));
    return pixels;
}

/// BT.601 from its definition.
std::array<double, 3> exact_yuv(std::uint32_t color) {
    const auto channel = [&](unsigned shift) { return (over_backdrop(color) >> shift & 255U) / 255.0; };
    const double luma = 0.299 * channel(0) + 0.587 * channel(8) + 0.114 * channel(16);
    return {16 + 219 * luma, 128 + 112 * (channel(16) - luma) / 0.886, 128 + 112 * (channel(0) - luma) / 0.701};
}

class Yuv : public testing::TestWithParam<bool> {};

TEST_P(Yuv, IsBt601OverTheBackdropAtOddSizesToo) {
    if (GetParam()) {
        EASEL_NEEDS_GPU();
    }
    for (const Extent extent : {Extent{1, 1}, Extent{2, 2}, Extent{67, 35}, Extent{128, 3}}) {
        const std::vector<std::uint32_t> pixels = random_pixels(extent, 1);
        Picture picture{.data = pixels.data(), .layout = {extent, 2, rgba8}, .display = {.alpha = true}};
#if EASEL_HAS_CUDA
        std::optional<Stream> stream;
        DeviceMemory memory;
        if (GetParam()) {
            memory = DeviceMemory(picture.layout.size_bytes());
            picture.stream = stream.emplace();
            check_cuda(
                cudaMemcpyAsync(memory.data(), pixels.data(), memory.size_bytes(), cudaMemcpyDefault, picture.stream),
                "cudaMemcpyAsync");
            picture.data = memory.data();
        }
#endif
        engine::Download download;
        download.start(picture, engine::Download::As::video);
        EXPECT_EQ(download.wait_for_yuv() != nullptr, GetParam());
        HostPicture host;
        host.start(picture, engine::Download::As::video);
        const std::uint8_t* const planes = host.yuv();
        EXPECT_TRUE(std::ranges::equal(host.exact().bytes, std::as_bytes(std::span(pixels))));

        const YuvLayout layout{extent};
        const auto at = [&](int x, int y) {
            return exact_yuv(pixels[std::min(y, extent.height - 1) * extent.width + std::min(x, extent.width - 1)]);
        };
        for (int y = 0; y < extent.height; ++y) {
            for (int x = 0; x < extent.width; ++x) {
                ASSERT_NEAR(planes[y * extent.width + x], at(x, y)[0], 0.51);
                if (x % 2 + y % 2 > 0) continue;
                const auto mean = [&](int c) {
                    return (at(x, y)[c] + at(x + 1, y)[c] + at(x, y + 1)[c] + at(x + 1, y + 1)[c]) / 4;
                };
                const int index = y / 2 * layout.chroma_width() + x / 2;
                ASSERT_NEAR(planes[layout.u_offset() + index], mean(1), 0.51);
                ASSERT_NEAR(planes[layout.v_offset() + index], mean(2), 0.51);
            }
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Cpu, Yuv, testing::Values(false));
INSTANTIATE_TEST_SUITE_P(Gpu, Yuv, testing::Values(true));

class Vp9Decoder {
public:
    Vp9Decoder() { EXPECT_EQ(vpx_codec_dec_init(&codec_, vpx_codec_vp9_dx(), nullptr, 0), VPX_CODEC_OK); }
    Vp9Decoder(const Vp9Decoder&) = delete;
    Vp9Decoder& operator=(const Vp9Decoder&) = delete;
    ~Vp9Decoder() { vpx_codec_destroy(&codec_); }

    const vpx_image_t& decode(const std::string& frame) {
        vpx_codec_decode(&codec_, reinterpret_cast<const std::uint8_t*>(frame.data()), frame.size(), nullptr, 0);
        vpx_codec_iter_t place = nullptr;
        const vpx_image_t* image = vpx_codec_get_frame(&codec_, &place);
        if (image == nullptr) throw Error("the frame gave no picture");
        return *image;
    }

private:
    vpx_codec_ctx_t codec_{};
};

TEST(VideoEncoder, GivesEachPictureAtOnceAndStartsAgainForANewSize) {
    VideoEncoder encoder;
    Vp9Decoder decoder;
    for (const Extent extent : {Extent{131, 67}, Extent{64, 96}}) {
        const YuvLayout layout{extent};
        for (int step = 0; step < 5; ++step) {
            // Each plane slopes its own way, so a wrong offset or stride shows in its last corner.
            std::vector<std::uint8_t> planes(layout.size_bytes());
            for (std::size_t i = 0; i < layout.u_offset(); ++i) planes[i] = 20 + 10 * step + i % extent.width;
            for (std::size_t i = 0; i < layout.v_offset() - layout.u_offset(); ++i) {
                planes[layout.u_offset() + i] = 40 + 2 * (i / layout.chroma_width());
                planes[layout.v_offset() + i] = 220 - 2 * (i % layout.chroma_width());
            }
            const VideoEncoder::Frame frame = encoder.encode(planes.data(), extent, {1000, 16});
            EXPECT_EQ(frame.is_key, step == 0);
            const vpx_image_t& image = decoder.decode(frame.bytes);
            ASSERT_EQ(Extent(image.d_w, image.d_h), extent);
            const auto last = [&](int plane, int width, int height) {
                return image.planes[plane][(height - 1) * image.stride[plane] + width - 1];
            };
            EXPECT_NEAR(last(0, extent.width, extent.height), planes[layout.u_offset() - 1], 5);
            EXPECT_NEAR(last(1, layout.chroma_width(), layout.chroma_height()), planes[layout.v_offset() - 1], 5);
            EXPECT_NEAR(last(2, layout.chroma_width(), layout.chroma_height()), planes.back(), 5);
        }
    }
}

TEST(VideoEncoder, HalvesNoiseThatTheLinkCannotCarryAndComesBack) {
    constexpr Extent extent{256, 128};
    VideoEncoder encoder;
    Vp9Decoder decoder;
    const auto width_after = [&](unsigned frames, double bytes_per_ms) {
        unsigned width = 0;
        for (unsigned seed = 0; seed < frames; ++seed) {
            const std::vector<std::uint32_t> noise = random_pixels(extent, seed);
            const auto* planes = reinterpret_cast<const std::uint8_t*>(noise.data());
            width = decoder.decode(encoder.encode(planes, extent, {bytes_per_ms, 16}).bytes).d_w;
        }
        return width;
    };
    EXPECT_EQ(width_after(40, 15), 128);
    EXPECT_EQ(width_after(100, 5000), 256);
}

}  // namespace
}  // namespace easel::web
