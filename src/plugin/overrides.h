#pragma once

#include "plugin/settings.h"

namespace easel::plugin {

/// The command-line flags that stand in for settings, as typed. Empty ones change nothing.
struct Overrides {
    std::string size;
    std::string kernel;
    std::string format;
    std::string block;
    std::string grid;
    std::vector<std::string> args;    ///< NAME=BINDING
    std::vector<std::string> inputs;  ///< NAME=FILE
    std::vector<std::string> include_folders;
    std::vector<std::string> defines;
    bool flip = false;
    bool debug = false;
};

/// Throws UsageError, naming the flag, for one that is malformed.
void apply(const Overrides& overrides, Settings& settings);

/// Splits NAME=VALUE. Throws UsageError, naming `flag`, if there is no name.
[[nodiscard]] std::pair<std::string, std::string> split_assignment(const std::string& text, const std::string& flag);

/// Reads `1,2` or `1x2` as a list of numbers and expressions; any other text is one expression.
[[nodiscard]] Value flag_value(std::string_view text, const std::string& key, const std::string& flag);

}  // namespace easel::plugin
