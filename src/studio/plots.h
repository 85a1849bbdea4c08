#pragma once

#include "studio/ui.h"

namespace easel::studio {

/// A chart of each of the session's series, with its latest value.
void draw_plots(const Ui& ui);

/// One chart, across the panel.
void draw_chart(const Ui& ui, const source::Series& series, bool shows_latest);

}  // namespace easel::studio
