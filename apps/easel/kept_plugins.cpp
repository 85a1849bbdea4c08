#include "kept_plugins.h"

#include <unistd.h>

#include <algorithm>

namespace easel::app {
namespace {

constexpr std::size_t most_kept = 8;

/// A GPU refuses what it cannot hold, and the user is then asked. Linux would grant it, and kill the process later.
std::size_t most_kept_host_bytes() {
    return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE) / 4;
}

}  // namespace

void KeptPlugins::add(Kept kept, Turn turn) {
    kept_.insert(turn == Turn::next ? kept_.begin() : kept_.end(), std::move(kept));
}

KeptPlugins::Kept KeptPlugins::take(std::size_t index) {
    Kept taken = std::move(kept_.at(index));
    kept_.erase(kept_.begin() + static_cast<std::ptrdiff_t>(index));
    return taken;
}

std::optional<std::size_t> KeptPlugins::find(const std::filesystem::path& file) const {
    const auto found = std::ranges::find(kept_, file, [](const Kept& kept) { return kept.plugin->request().file; });
    return found != kept_.end() ? std::optional<std::size_t>(found - kept_.begin()) : std::nullopt;
}

std::vector<control::KeptPlugin> KeptPlugins::summaries() const {
    std::vector<control::KeptPlugin> all(kept_.size());
    std::ranges::transform(kept_, all.begin(), &Kept::summary);
    return all;
}

std::size_t KeptPlugins::host_bytes() const {
    std::size_t bytes = 0;
    for (const Kept& kept : kept_) bytes += kept.plugin->device().cuda_ordinal() ? 0 : kept.summary.held_bytes;
    return bytes;
}

std::vector<std::string> KeptPlugins::close_excess() {
    std::vector<std::string> lines;
    while (kept_.size() > most_kept || (kept_.size() > 2 && host_bytes() > most_kept_host_bytes())) {
        const auto shortest = std::ranges::min_element(kept_.begin() + 1, kept_.end(), {}, &Kept::shown_ms);
        lines.push_back(fmt::format("Closed {}, as {}", shortest->summary.title,
                                    kept_.size() > most_kept ? fmt::format("only {} plugins are kept", most_kept)
                                                             : "the kept plugins took over a quarter of the memory"));
        kept_.erase(shortest);
    }
    return lines;
}

std::size_t held_bytes(source::PluginSource& plugin) {
    std::size_t bytes = 0;
    const source::PluginSource::Lease engine = plugin.lease_to_read();
    for (const std::shared_ptr<engine::Store>& store : engine->storage().stores()) bytes += store->held_bytes();
    return bytes;
}

}  // namespace easel::app
