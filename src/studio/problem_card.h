#pragma once

#include "control/problem.h"
#include "studio/ui.h"

namespace easel::studio {

/// Shows a compiler's errors, a fault or a failed frame over the picture, for as long as it holds.
class ProblemCard {
public:
    /// `left` is where the picture's area begins.
    void draw(const Ui& ui, float left);

private:
    void draw_heading(const Ui& ui, const control::Problem& problem);
    void draw_diagnostics(const Ui& ui, float most_height);

    std::string text_;
    std::vector<control::Diagnostic> diagnostics_;
    std::vector<bool> is_unfolded_;
    bool is_new_ = false;
    bool is_hidden_ = false;
    float text_height_ = 0;
};

}  // namespace easel::studio
