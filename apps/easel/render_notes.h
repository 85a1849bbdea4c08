#pragma once

#include <deque>

#include "destination.h"
#include "measure_table.h"
#include "render_span.h"

namespace easel::app {

/// A render that is about to start.
struct PlannedRender {
    const Flags& flags;
    const RenderOptions& options;
    const RenderSpan& span;
    const Shard& shard;
    const std::vector<Destination>& destinations;
    const std::deque<MeasureTable>& tables;
};

/// Prints on standard error where it differs from what the user may expect, and which part of the work it has.
void say_what_is_saved(const PlannedRender& render, std::string_view device_name);

}  // namespace easel::app
