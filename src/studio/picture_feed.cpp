#include "studio/picture_feed.h"

#include <glad/gl.h>

#include <thread>

#include "core/fail.h"
#include "engine/download.h"

namespace easel::studio {

PictureFeed::PictureFeed(control::Session& session, Recording& recording, present::Path path)
    : session_(session),
      recording_(recording),
      path_(path),
      presenter_(std::make_unique<present::Presenter>(path, session.status().cuda_device)) {}

HostArray PictureFeed::flatten(const Picture& picture) {
    if (!flattener_ || flattener_->cuda_device() != picture.cuda_device())
        flattener_.emplace(present::Path::automatic, picture.cuda_device());
    return flattener_->flatten(picture);
}

void PictureFeed::show(const Picture& picture) {
    // A path is a demand on pictures from CUDA; those in host memory have only one.
    if (presenter_->cuda_device() != picture.cuda_device())
        presenter_ = std::make_unique<present::Presenter>(picture.cuda_device() ? path_ : present::Path::automatic,
                                                          picture.cuda_device());
    presenter_->accept(picture);
    is_awaiting_ = true;
    interrupts_device_ = picture.device_is_busy;
    has_alpha_ = picture.display.alpha;
    records_when_drawn_ = !picture.geometry.shapes.empty();
    if (!session_.has_canvas() && !records_when_drawn_) keep(picture, true);
}

void PictureFeed::keep(const Picture& picture, bool is_new) {
    if (is_new) recording_.offer([&](record::Recorder& recorder) { recorder.add(picture); });
    if (!capture_) return;
    engine::Download download;
    download.start(picture);
    std::exchange(capture_, nullptr)(download.wait().copy());
}

bool PictureFeed::take() {
    if (!is_awaiting_) {
        session_.take_picture({[this](const Picture& picture) { show(picture); },
                               [this](const Picture& picture) { return flatten(picture); },
                               [this](const Picture& picture, bool is_new) { keep(picture, is_new); }});
    }
    if (!is_awaiting_) return false;
    // Most pictures are only a kernel or two behind.
    constexpr double patience_ms = 4;
    is_awaiting_ = false;
    for (const Stopwatch waited; !presenter_->has_arrived();) {
        is_awaiting_ = waited.elapsed_ms() > patience_ms;
        if (is_awaiting_) return false;
        std::this_thread::sleep_for(std::chrono::microseconds(100));
    }
    if (records_when_drawn_)
        recording_.offer([&](record::Recorder& recorder) { recorder.add(presenter_->read_back()); });
    return true;
}

void PictureFeed::draw(gl::Rectangle where) {
    if (has_alpha_) glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    presenter_->draw(where);
    glDisable(GL_BLEND);
}

void PictureFeed::capture(std::function<void(const HostArray&)> save) {
    if (extent().count() == 0) fail("There is no picture to save yet");
    if (!session_.has_canvas()) return save(presenter_->read_back());
    capture_ = std::move(save);
    session_.repaint();
}

}  // namespace easel::studio
