#pragma once

#include "destination.h"
#include "present/offscreen_renderer.h"
#include "source/side_streams.h"

namespace easel::app {

/// Gives a render's frames to its destinations: as stored, as shown, or as a figure.
class FrameSaver {
public:
    /// `buffer` is the one that `-o` takes. The engine and the options must outlive it.
    FrameSaver(engine::Engine& engine, const Flags& flags, const RenderOptions& options, int buffer,
               bool has_several_frames);

    /// Call it for each destination before the first frame. Returns the layout that the destination gets, and throws
    /// Error if that cannot be made.
    [[nodiscard]] Layout prepare(const Destination& destination);
    /// What the user should know of how the pictures will look.
    [[nodiscard]] std::vector<std::string> warnings() const;

    /// False if the destination is closed. Blocks until it has room.
    bool save(const Destination& destination, const engine::FrameInput& input, std::string note);

private:
    [[nodiscard]] const plugin::Plan& plan() const { return engine_.plugin()->plan; }
    [[nodiscard]] bool is_drawn(int buffer) const { return buffer == 0 && !plan().draws.empty(); }
    [[nodiscard]] Display display_of(int buffer) const;
    [[nodiscard]] Picture shown_picture(int buffer);
    [[nodiscard]] figure::Legend legend_of(int buffer);
    [[nodiscard]] std::shared_ptr<const figure::Page> page_for(const Picture& picture, const figure::Legend& legend,
                                                               double time) const;

    engine::Engine& engine_;
    const RenderOptions& options_;
    int buffer_;
    bool labels_buffer_;  ///< The label is for that buffer, and not for the screen.
    bool has_warned_of_log_ = false;
    std::optional<int> time_decimals_;  ///< Nothing if time means nothing to the picture.
    std::optional<present::OffscreenRenderer> renderer_;
    source::SideStreams streams_;
};

}  // namespace easel::app
