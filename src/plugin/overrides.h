#pragma once

#include <map>
#include "plugin/settings.h"

namespace easel::plugin {

/// What a program lays over a plugin's own settings. Each Value says where it came from, for errors.
struct Overrides {
    struct Input {
        std::string name;
        Where where;
        std::filesystem::path file;
        std::optional<Layout> bound;  ///< Of the program's own array, in place of a file.
    };

    std::optional<Value> size;
    std::optional<Value> kernel;
    std::vector<Value> inits;  ///< Host functions to call once, before the passes.
    std::vector<Value> calls;  ///< Host functions in place of the kernel.
    std::vector<Value> links;  ///< As the setting `link` has them, relative to the working folder.
    std::optional<Format> format;
    std::optional<Value> block;
    std::optional<Value> grid;
    std::vector<Value> args;  ///< By their keys; a later one wins.
    std::vector<Input> inputs;
    std::map<std::string, std::vector<Value>> resource_keys;  ///< Settings of inputs and buffers, by their names.
    std::vector<Value> display_keys;
    std::vector<std::string> controls;  ///< As in Settings.
    std::vector<std::filesystem::path> include_folders;
    std::vector<std::string> defines;
    bool flip = false;
    bool debug = false;
    bool specialize = false;
};

/// Throws for one that does not suit the plugin.
void apply(const Overrides& overrides, Settings& settings);

}  // namespace easel::plugin
