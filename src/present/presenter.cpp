#include "present/presenter.h"

#include <cstring>

#include "core/fail.h"
#include "core/option_names.h"

namespace easel::present {
namespace {

class HostRoute final : public CopyRoute {
public:
    using CopyRoute::CopyRoute;

    void accept(const Picture& picture, VertexRuns runs) override {
        std::byte* staging = writable_staging().data();
        convert_for_display(picture.data, picture.layout, picture.display, reinterpret_cast<std::uint32_t*>(staging));
        for (const gl::VertexRun& run : runs)
            std::memcpy(staging + pixel_bytes() + run.offset, run.data, run.size_bytes);
    }
};

std::unique_ptr<Route> make_route([[maybe_unused]] Path path, [[maybe_unused]] bool on_device,
                                  Destination destination) {
#if EASEL_HAS_CUDA
    if (on_device) return make_cuda_route(path, destination);
#endif
    return std::make_unique<HostRoute>(destination);
}

/// Tries an interop path on a small texture. Returns why it cannot work, or nothing.
std::string why_not([[maybe_unused]] Path path, [[maybe_unused]] std::optional<int> cuda_device) {
#if EASEL_HAS_CUDA
    if (cuda_device) {
        if (std::string why = why_cannot_share_with(*cuda_device); !why.empty() || path == Path::copy) return why;
        try {
            gl::Texture texture({4, 4});
            const std::unique_ptr<Route> route = make_cuda_route(path, {texture});
            return "";
        } catch (const Error& error) {
            return error.what();
        }
    }
#endif
    return "kernels are not running on CUDA, and only CUDA shares memory with OpenGL";
}

}  // namespace

Presenter::Presenter(Path wanted, std::optional<int> cuda_device) : path_(wanted), on_device_(cuda_device.has_value()) {
    if (wanted != Path::automatic) {
        const std::string why = why_not(wanted, cuda_device);
        if (wanted != Path::copy && !why.empty()) {
            fail("{} cannot work: {}. {} works everywhere", option_text(Option::present, name_of(wanted)), why,
                 option_text(Option::present, "copy"));
        }
        return;
    }
    for (const Path path : {Path::surface, Path::pbo}) {
        path_ = path;
        std::string why = why_not(path, cuda_device);
        if (why.empty()) return;
        fallback_reason_ = std::move(why);
    }
    path_ = Path::copy;
}

void Presenter::accept(const Picture& picture) {
    unfinished_ = false;
    if (picture.geometry.shapes.empty()) {
        shapes_.reset();
    } else if (!shapes_) {
        shapes_ = std::make_unique<gl::ShapePainter>();
    }
    const std::size_t vertex_bytes = shapes_ ? shapes_->arrange(picture.geometry) : 0;
    if (!route_ || picture.layout.extent != extent() || vertex_bytes != (vertices_ ? vertices_->size_bytes() : 0))
        resize(picture.layout.extent, vertex_bytes);
    route_->accept(picture, shapes_ ? shapes_->runs() : VertexRuns{});
    unfinished_ = true;
}

void Presenter::resize(Extent extent, std::size_t vertex_bytes) {
    // The route unregisters the texture and the vertices, so it goes first.
    route_.reset();
    texture_.reset();
    vertices_.reset();
    texture_ = std::make_unique<gl::Texture>(extent);
    if (vertex_bytes > 0) vertices_ = std::make_unique<gl::Buffer>(vertex_bytes);
    route_ = make_route(path_, on_device_, {*texture_, vertices_.get()});
}

void Presenter::finish() {
    if (!std::exchange(unfinished_, false)) return;
    route_->finish();
    if (shapes_) shapes_->draw(*vertices_, *texture_);
}

HostArray Presenter::read_back() {
    finish();
    return texture_->read_back();
}

void Presenter::draw(gl::Rectangle where) {
    if (!route_) return;
    finish();
    painter_.draw(texture_->name(), where);
}

}  // namespace easel::present
