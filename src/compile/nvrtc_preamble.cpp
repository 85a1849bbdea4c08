#include "compile/nvrtc_preamble.h"

#include <fcntl.h>

#include <algorithm>
#include <set>

#include "compile/tokens.h"
#include "core/text.h"

namespace easel::compile {
namespace {

/// A plugin needs two, or four if it is compiled a second time with libcu++'s integers. cuRAND's has 110 MB.
constexpr std::size_t most_preambles = 4;
constexpr std::string_view end_of_preamble = "#pragma nv_hdrstop\n";

/// Collects the `#include` lines that come before any of the user's code or macros, so that moving them changes
/// nothing.
class OpeningIncludes {
public:
    explicit OpeningIncludes(const Sources& sources) : sources_(sources) { follow(sources.code.files.at(0)); }

    std::vector<std::string> names;  ///< In their quotes or angle brackets.

private:
    /// Whether the file has nothing else.
    bool follow(const fs::path& path) {
        const auto file = std::ranges::find(sources_.files, path, &SourceFile::path);
        if (file == sources_.files.end() || !seen_.insert(path).second) return false;
        const Tokens tokens = tokenize(without_bom(file->text));
        for (const TokenSpan line : logical_lines(tokens)) {
            if (line.size() == 3 && directive_of(line) == "pragma" && line[2] == "once") continue;
            const std::string name = directive_of(line) == "include" ? header_name(line.subspan(2)) : "";
            if (name.empty()) return false;
            const std::optional<fs::path> own = find_header(name, path.parent_path(), sources_.code);
            if (own && !follow(*own)) return false;
            if (!own) names.push_back(name);
        }
        return true;
    }

    const Sources& sources_;
    std::set<fs::path> seen_;
};

std::string key_of(const Preambles::Recipe& recipe) {
    std::string key = recipe.preamble;
    for (const Nvrtc::Header& header : recipe.headers) key += header.name + "\n";
    // One file serves both PTX and a cubin.
    for (const std::string& option : recipe.options) key += replace_all(option, "-arch=compute_", "-arch=sm_") + "\n";
    return key;
}

}  // namespace

std::size_t start_of_files(std::string_view unit, const Sources& sources) {
    if (sources.code.files.empty()) return unit.size();
    const std::size_t found = unit.find(fmt::format("\n#include \"{}\"\n", sources.code.files[0].string()));
    return found == std::string_view::npos ? unit.size() : found + 1;
}

std::string preamble_of(std::string_view unit, const Sources& sources, const Toolkit& toolkit) {
    std::string preamble(unit.substr(0, start_of_files(unit, sources)));
    if (preamble.size() == unit.size()) return "";
    bool is_worth_it = false;
    const OpeningIncludes includes(sources);
    for (const std::string& name : includes.names) {
        const std::string path = name.substr(1, name.size() - 2);
        preamble += fmt::format("#include {}\n", name);
        // NVRTC gets a stand-in for cuda_runtime.h.
        is_worth_it = is_worth_it || (path != "cuda_runtime.h" &&
                                      std::ranges::any_of(toolkit.include_folders, [&](const fs::path& folder) {
                                          std::error_code ignored;
                                          return fs::exists(folder / path, ignored);
                                      }));
    }
    return is_worth_it ? preamble : "";
}

std::shared_ptr<const Preambles::Precompiled> Preambles::find(const Recipe& recipe) const {
    const std::string key = key_of(recipe);
    const std::lock_guard lock(mutex_);
    const auto found = std::ranges::find(newest_first_, key, &Precompiled::key);
    return found == newest_first_.end() ? nullptr : *found;
}

std::string Preambles::precompile(const Recipe& recipe) const {
    if (const auto known = find(recipe)) return known->errors;
    const TemporaryFolder folder;
    const fs::path path = folder / "preamble.pch";
    std::vector<std::string> options = recipe.options;
    for (std::string& option : options) option = replace_all(option, "-arch=sm_", "-arch=compute_");
    options.insert(options.end(), {"--create-pch=" + path.string(), "--pch-messages=false"});
    const Nvrtc::Result result =
        nvrtc_.compile(recipe.preamble + std::string(end_of_preamble), recipe.headers, options);
    auto made = std::make_shared<Precompiled>(Precompiled{.key = key_of(recipe)});
    if (result.succeeded) {
        made->file = Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    } else {
        made->errors = result.log;
    }
    const std::lock_guard lock(mutex_);
    newest_first_.push_front(made);
    if (newest_first_.size() > most_preambles) newest_first_.pop_back();
    return made->errors;
}

std::optional<Nvrtc::Result> Preambles::compile(Recipe recipe, std::string_view code,
                                                const IsAbandoned& is_abandoned) const {
    const auto known = find(recipe);
    if (known && !known->errors.empty()) return Nvrtc::Result{.log = known->errors};
    if (!known || known->file.get() < 0) return std::nullopt;
    recipe.options.insert(recipe.options.end(),
                          {fmt::format("--use-pch=/proc/self/fd/{}", known->file.get()), "--pch-messages=false"});
    return nvrtc_.compile(recipe.preamble.append(end_of_preamble).append(code), recipe.headers, recipe.options,
                          is_abandoned);
}

}  // namespace easel::compile
