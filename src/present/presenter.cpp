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

Presenter::Presenter(Path wanted, std::optional<int> cuda_device) : path_(wanted), cuda_device_(cuda_device) {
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
    awaited_stream_ = nullptr;
    Target& target = picture.device_is_busy ? *next_ : *shown_;
    target.is_unfinished = false;
    target.abandon_dead_route();
    if (picture.geometry.shapes.empty()) {
        target.shapes.reset();
    } else if (!target.shapes) {
        target.shapes = std::make_unique<gl::ShapePainter>();
    }
    const std::size_t needed = target.shapes ? target.shapes->arrange(picture.geometry) : 0;
    const std::size_t room = target.vertices ? target.vertices->size_bytes() : 0;
    // A number of vertices that has changed once is likely to again, and registering is slow.
    if (!target.route || picture.layout.extent != target.extent() || needed > room || needed < room / 2)
        resize(target, picture.layout.extent, needed + (room > 0 ? needed / 4 : 0));
    target.route->accept(picture, target.shapes ? target.shapes->runs() : VertexRuns{});
    target.is_unfinished = true;
    if (picture.device_is_busy) awaited_stream_ = picture.stream;
}

bool Presenter::has_arrived() {
    if (awaited_stream_ == nullptr) return true;
    next_->abandon_dead_route();
    if (next_->route && !next_->route->has_arrived()) return false;
    CUstream_st* const stream = std::exchange(awaited_stream_, nullptr);
    if (!next_->route) return true;
    std::swap(shown_, next_);
    next_->abandon_dead_route();
    if (next_->route) next_->route->claim(stream);
    return true;
}

void Presenter::Target::abandon_dead_route() {
    if (route && !route->is_alive()) std::ignore = route.release();
}

void Presenter::resize(Target& target, Extent extent, std::size_t vertex_bytes) {
    // The route unregisters the texture and the vertices, so it goes first.
    target.route.reset();
    target.texture.reset();
    target.vertices.reset();
    target.texture = std::make_unique<gl::Texture>(extent);
    if (vertex_bytes > 0) target.vertices = std::make_unique<gl::Buffer>(vertex_bytes);
    target.route = make_route(path_, cuda_device_.has_value(), {*target.texture, target.vertices.get()});
}

void Presenter::Target::finish() {
    if (!std::exchange(is_unfinished, false)) return;
    route->finish();
    if (shapes) shapes->draw(*vertices, *texture);
}

HostArray Presenter::read_back() {
    shown_->finish();
    return shown_->texture->read_back();
}

HostArray Presenter::flatten(Picture picture) {
    picture.device_is_busy = false;
    accept(picture);
    return read_back();
}

void Presenter::draw(gl::Rectangle where) {
    if (!shown_->route) return;
    shown_->finish();
    painter_.draw(shown_->texture->name(), where);
}

}  // namespace easel::present
