#include "groups.h"

#include "compile/assets.h"
#include "core/text.h"
#include "gl/window.h"

namespace easel::bench {

void Group::run(void (*measure)(Group&)) {
    try {
        measure(*this);
    } catch (const std::exception& error) {
        while (next_ < rows_.size()) report_failure(error);
    }
}

void Group::row(std::string_view name, const std::function<Result()>& measure) {
    Row row = rows_.at(next_);
    if (row.id != fmt::format("{}.{}", row.group(), name)) fail("the row {} was measured in place of {}", name, row.id);
    if (!waiver_.empty()) row.target = {};
    try {
        const Result result = measure();
        report_({row, judge(row.target, result), device_, result, waiver_});
        ++next_;
    } catch (const std::exception& error) {
        report_failure(error);
    }
}

void Group::report_failure(const std::exception& error) {
    const bool unavailable = dynamic_cast<const Unavailable*>(&error) != nullptr;
    report_({.row = rows_[next_++], .status = unavailable ? Status::skipped : Status::failed, .reason = error.what()});
}

Flags Group::options_for(const std::string& plugin, std::optional<Extent> size) const {
    // A file of the same name in the working folder must not stand in for the gallery's.
    const std::string file =
        contains(plugin, "/") ? plugin : (compile::unpack_assets() / "assets/gallery" / (plugin + ".cu")).string();
    return {.plugin = file,
            .backend = options_.backend,
            .device = options_.device,
            .overrides = {.size = size ? to_string(*size) : ""}};
}

int Group::require_gpu() {
    if (options_.backend == backend::Kind::cpu) fail<Unavailable>("it needs CUDA, and --backend is cpu");
    const backend::Opened opened = backend::open_device(options_.backend, plugin::Language::cuda, options_.device);
    if (!opened.device->cuda_ordinal()) fail<Unavailable>("it needs CUDA, and {}", opened.fallback_reason);
    runs_on(opened.device->name());
    return options_.device;
}

std::string suite_file(std::string_view name) { return compile::unpack_assets() / "assets/bench" / name; }

void require_display() {
    if (!gl::has_display()) fail<Unavailable>("it needs a window, and there is no display; try xvfb-run");
}

}  // namespace easel::bench
