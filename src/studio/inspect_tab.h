#pragma once

#include "studio/ui.h"

namespace easel::studio {

/// Chooses what the picture shows, and gives its values: a magnifier, the element under the pointer, a histogram.
class InspectTab {
public:
    [[nodiscard]] const engine::Inspection& inspection() const { return inspection_; }
    void draw(const Ui& ui);

private:
    void draw_source(const Ui& ui, const engine::Snapshot& snapshot);
    void draw_mapping(const Ui& ui, const engine::Snapshot& snapshot);

    engine::Inspection inspection_;
};

}  // namespace easel::studio
