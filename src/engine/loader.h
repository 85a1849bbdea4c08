#pragma once

#include "compile/compiler.h"
#include "easel/host_array.h"
#include "plugin/overrides.h"

namespace easel::engine {

/// A plugin as the user asked for it.
struct Request {
    std::filesystem::path file;
    plugin::Overrides overrides;
    plugin::Audience audience = plugin::Audience::values;
};

/// A compiled plugin, ready for an Engine. It never changes.
struct Plugin {
    plugin::Plan plan;
    compile::Binary binary;
    /// The contents of inputs, and of buffers that start from a file.
    std::map<std::string, std::shared_ptr<const HostArray>> files;
};

[[nodiscard]] plugin::Settings read_settings(const Request& request);

/// Reads, binds and compiles. Blocks, and throws Error.
[[nodiscard]] std::shared_ptr<const Plugin> load_plugin(const Request& request, const compile::Compiler& compiler);

}  // namespace easel::engine
