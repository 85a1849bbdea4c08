#include <glad/gl.h>

#include <algorithm>

#include "easel/device_memory.h"
#include "floors.h"
#include "gl/context.h"
#include "gl/framebuffer.h"
#include "gl/headless.h"
#include "groups.h"
#include "interop/registration.h"
#include "launches.h"
#include "pictures.h"
#include "subject.h"

namespace easel::bench {
namespace {

using interop::Access;
using interop::Mapping;
using interop::Registration;
using Kernel = void (*)(void* pixels, Extent size, float time, cudaStream_t stream);

// Long runs, since the pipeline drains at the end of each.
constexpr Effort frame_effort{60, 5};

Figure measure_gl_us(const std::function<void()>& frame, Effort effort = frame_effort) {
    const Figure figure = measure_us(frame, [] { glFinish(); }, effort);
    gl::check("timing frames");
    return figure;
}

Measured measure_easel(const Flags& options, Extent size, present::Path path) {
    const gl::Framebuffer target(size);
    ShownSubject subject(prepare(options, plugin::ScreenStorage::display), path);
    const Figure figure = measure_gl_us([&] { subject.show(); });
    return {figure, check_wave(gl::read_framebuffer(size), subject.time())};
}

/// The GL half of a loop that is written by hand.
struct Canvas {
    explicit Canvas(Extent extent) : size(extent), target(extent), texture(extent) {}

    void draw() const {
        painter.draw(texture.name(), {0, 0, size.width, size.height});
        glFlush();
    }

    /// Times frames in which `fill` puts the wave at a time into the texture.
    [[nodiscard]] Measured measure(const std::function<void(float time)>& fill) const {
        int frames = 0;
        const Figure figure = measure_gl_us([&] {
            fill(static_cast<float>(frames++ * frame_seconds));
            draw();
        });
        return {figure, check_wave(gl::read_framebuffer(size), (frames - 1) * frame_seconds)};
    }

    Extent size;
    gl::Framebuffer target;
    gl::Texture texture;
    gl::Painter painter;
    Stream stream;
};

Measured measure_pbo_loop(Kernel kernel) {
    Canvas canvas(size_4k);
    const gl::Buffer pixels(size_4k.count() * 4);
    Registration registration = Registration::of_buffer(pixels.name(), Access::overwrite);
    return canvas.measure([&](float time) {
        {
            const Mapping mapping(registration, canvas.stream);
            kernel(mapping.memory().data(), size_4k, time, canvas.stream);
        }
        canvas.texture.unpack(pixels);
    });
}

Measured measure_host_loop() {
    const Canvas canvas(size_4k);
    const DeviceMemory pixels(size_4k.count() * 4);
    std::vector<std::byte> host(pixels.size_bytes());
    return canvas.measure([&](float time) {
        launch_classic_wave(pixels.data(), size_4k, time, nullptr);
        check_cuda(cudaMemcpy(host.data(), pixels.data(), host.size(), cudaMemcpyDeviceToHost), "cudaMemcpy");
        glTextureSubImage2D(canvas.texture.name(), 0, 0, 0, size_4k.width, size_4k.height, GL_RGBA, GL_UNSIGNED_BYTE,
                            host.data());
    });
}

/// A host buffer of pixels. A GPU may draw a texture that was never written faster than a real one.
gl::Buffer make_staging(Extent size) {
    gl::Buffer staging(size.count() * 4, gl::Buffer::Memory::host);
    const std::size_t row_bytes = std::size_t{4} * size.width;
    for (int y = 0; y < size.height; ++y)
        std::ranges::fill(staging.host_bytes().subspan(y * row_bytes, row_bytes),
                          static_cast<std::byte>(static_cast<int>(wave_level(y, size.width, 0))));
    return staging;
}

Figure measure_floor() {
    Canvas canvas(size_4k);
    canvas.texture.unpack(make_staging(size_4k));
    Registration registration = Registration::of_texture(canvas.texture.name(), GL_TEXTURE_2D, Access::overwrite);
    return measure_gl_us([&] {
        {
            const Mapping mapping(registration, canvas.stream);
        }
        canvas.draw();
    });
}

/// The sum of four parts, each timed alone with its queue full.
void measure_copy_floor(Result& result) {
    constexpr Effort effort{20, 5};
    Canvas canvas(size_1080p);
    const gl::Buffer staging = make_staging(size_1080p);
    const Figure download = measure_download_us(size_1080p);
    const Figure upload = measure_gl_us(
        [&] {
            canvas.texture.unpack(staging);
            glFlush();
        },
        effort);
    const Figure draw = measure_gl_us([&] { canvas.draw(); }, effort);
    Registration registration = Registration::of_texture(canvas.texture.name(), GL_TEXTURE_2D, Access::overwrite);
    const Figure change = measure_us([&] { const Mapping mapping(registration, canvas.stream); },
                                     [&] {
                                         canvas.stream.wait();
                                         glFinish();
                                     },
                                     effort);
    Figure sum{.count = effort.runs};
    for (const Figure& part : {download, upload, change, draw}) {
        sum.median += part.median;
        sum.low += part.low;
        sum.high += part.high;
    }
    result.baseline = {sum};
    result.note = fmt::format("the parts take {:.0f} + {:.0f} + {:.0f} + {:.0f} us", download.median, upload.median,
                              change.median, draw.median);
}

}  // namespace

void measure_frames(Group& group) {
    const int gpu = group.require_gpu();
    const gl::HeadlessContext context(gpu);
    if (const std::string why = interop::why_cannot_share(); !why.empty())
        fail<Unavailable>("it needs CUDA to share memory with OpenGL, and {}", why);
    const auto easel = [&](const std::string& plugin, Extent size, present::Path path) {
        return measure_easel(group.options_for(plugin, size), size, path);
    };
    const auto wave = once([&] { return easel("wave", size_4k, present::Path::surface); });
    const auto pbo_loop = once([] { return measure_pbo_loop(launch_classic_wave); });

    group.row("floor", [&] { return Result{wave(), Measured{measure_floor()}}; });
    group.row("pbo_loop", [&] { return Result{wave(), pbo_loop()}; });
    group.row("host_loop", [&] { return Result{wave(), measure_host_loop()}; });
    group.row("grid_stride", [&] {
        return Result{easel(suite_file("grid_stride.cu"), size_4k, present::Path::surface),
                      measure_pbo_loop(launch_grid_stride_wave)};
    });
    group.row("present_pbo", [&] { return Result{easel("wave", size_4k, present::Path::pbo), pbo_loop()}; });
    group.row("present_copy", [&] {
        Result result{easel("wave", size_1080p, present::Path::copy)};
        measure_copy_floor(result);
        return result;
    });
}

}  // namespace easel::bench
