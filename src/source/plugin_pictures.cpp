// The part of PluginSource that turns what the engine has into the picture that a viewer is offered.

#include "source/plugin_legend.h"
#include "source/plugin_source.h"

namespace easel::source {

Offer PluginSource::engine_offer(const std::string& inspected) {
    // A resource that is gone gives way to the screen.
    const int resource = inspected.empty() ? 0 : engine_.plugin()->plan.find_resource(inspected).value_or(0);
    return plugin_offer(engine_, resource, engine_streams_.sampler());
}

void PluginSource::fill_frame(const Offer& offered, bool is_inspected, bool is_moving) {
    Lock lock(mutex);
    const PictureSettings settings = controls.settings_of(offered.name);
    const bool orbits = status.description->reads_camera;
    if (std::exchange(inspected_version_, status.description) != status.description) inspector.forget();
    lock.unlock();
    frame.resize(1);
    if (is_inspected) {
        frame[0] = inspector.apply(offered, settings);
        inspector.follow(frame[0], settings, is_moving);
    } else {
        // The screen's range has been fitted already, unless the user has chosen another way to show it.
        Offer screen = offered;
        screen.fits_range = screen.fits_range && settings != PictureSettings{};
        frame[0] = inspector.apply(screen, settings);
        frame[0].picture.display.mark_invalid = !offered.legend.is_empty();
        frame[0].needs_color_bar =
            frame[0].needs_color_bar || (offered.fits_range && offered.picture.layout.format.channels == 1);
        frame[0].has_values = !shows_bytes_ || (frame[0].legend && offered.picture.layout.format != rgba8);
        inspector.forget();
    }
    frame[0].orbits = orbits;
}

void PluginSource::copy_for_viewer() {
    Lock lock(mutex);
    const std::string inspected = controls.inspected;
    was_edited = lends_buffers_ = is_unshown_ = false;
    lock.unlock();
    {
        const Lease leased = lease_to_read();
        copy_.post(engine_offer(inspected), !inspected.empty(), engine_.device());
    }
    offer_copy();
}

void PluginSource::offer_copy() {
    const FrameCopy::Taken taken = copy_.take(streams);
    fill_frame(taken.offer, taken.is_inspected, true);
    const std::lock_guard lock(mutex);
    status.snapshot = inspector.snapshot();
    offer(true);
}

}  // namespace easel::source
