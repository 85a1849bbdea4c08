#include "web/opening.h"

#include "engine/gallery.h"

namespace easel::web {
namespace {

bool loads(engine::Loader& loader) {
    try {
        return loader.load() != nullptr;
    } catch (const Error&) {
        return false;
    }
}

}  // namespace

Opening open_plugin(const control::Options& options, const control::Handover* handover) {
    if (handover != nullptr && !handover->fault().empty())
        return {.launch = handover->resume(options, audience), .fault = handover->fault()};
    try {
        return {.launch = control::prepare(options, audience)};
    } catch (const UsageError&) {
        throw;
    } catch (const Error& error) {
        const plugin::Language language = control::language_guess(engine::find_plugin(options.plugin));
        control::Launch launch = control::open(options, audience, language);
        // If the plugin is sound, the mistake is in the preset.
        if (!options.preset.empty() && loads(*launch.loader)) throw;
        return {.launch = std::move(launch), .error = error.what()};
    }
}

}  // namespace easel::web
