#pragma once

#include "control/session.h"
#include "present/presenter.h"
#include "studio/recording.h"

namespace easel::studio {

/// Takes a session's pictures into GL, and into screenshots and recordings. It needs the window's context.
class PictureFeed {
public:
    /// Throws Error if `path` cannot work for the session's device. Both must outlive it.
    PictureFeed(control::Session& session, Recording& recording, present::Path path);

    /// Takes a picture if there is one. Returns whether a new one is ready to draw. Throws Error.
    bool take();
    /// A picture has been taken, and waits for its turn on a busy device.
    [[nodiscard]] bool is_awaiting() const { return is_awaiting_; }
    /// The last picture came from a device that is computing, and that each drawing of the window interrupts.
    [[nodiscard]] bool interrupts_device() const { return interrupts_device_; }

    /// Empty if there is nothing to draw.
    [[nodiscard]] Extent extent() const { return session_.has_picture() ? presenter_->extent() : Extent{0, 0}; }
    void draw(gl::Rectangle where);
    [[nodiscard]] const present::Presenter& presenter() const { return *presenter_; }

    /// Calls `save` with the picture at its own size, now or in a later `take`. Throws Error if there is none.
    void capture(std::function<void(const HostArray&)> save);

private:
    void show(const Picture& picture);
    void keep(const Picture& picture, bool is_new);
    [[nodiscard]] HostArray flatten(const Picture& picture);

    control::Session& session_;
    Recording& recording_;
    present::Path path_;
    std::unique_ptr<present::Presenter> presenter_;
    std::optional<present::Presenter> flattener_;
    std::function<void(const HostArray&)> capture_;
    bool is_awaiting_ = false;
    bool interrupts_device_ = false;
    bool has_alpha_ = false;
    bool records_when_drawn_ = false;
};

}  // namespace easel::studio
