#pragma once

#include "core/stopwatch.h"
#include "studio/problem_card.h"

namespace easel::studio {

/// Names the pictures, which are drawn at `corner` with that `size`, and gives the value under pointer 0.
void draw_labels(const Ui& ui, ImVec2 corner, ImVec2 size);

/// What shows over the picture, and only when called for: an announcement, an error, the list of keys, and the way
/// back to a hidden panel.
class Overlay {
public:
    void announce(std::string text);
    /// Whether something is about to disappear by itself, and so needs more frames.
    [[nodiscard]] bool is_fading() const { return !announcement_.empty() || shows_panel_button_; }

    /// `left` is where the picture's area begins.
    void draw(const Ui& ui, float left);

private:
    ProblemCard problem_;
    std::string announcement_;
    Stopwatch since_announced_;
    Stopwatch since_pointer_moved_;
    bool shows_panel_button_ = false;
};

}  // namespace easel::studio
