#include "core/option_names.h"

#include "core/text.h"
#include "easel/error.h"

namespace easel {
namespace {

std::string_view library_pattern(Option option) {
    switch (option) {
        case Option::arg: return "args = { {} = \"NAME\" } under [[passes]]";
        case Option::backend: return "Backend::{}";
        case Option::block: return "block = [X, Y] under [[passes]]";
        case Option::call: return "call = \"{}\" under [[passes]]";
        case Option::format: return "the setting format = \"{}\"";
        case Option::fps: return "the frame rate";
        case Option::include: return "PluginOptions::include_folders";
        case Option::init: return "a pass with call = \"{}\" and once = true";
        case Option::input: return "PluginOptions::inputs[\"{}\"]";
        case Option::input_setting: return "the setting {}";
        case Option::kernel: return "PluginOptions::kernel";
        case Option::library: return "link = [\"{}\"]";
        case Option::listen: return "ViewerOptions::listen";
        case Option::param: return "Plugin::set(\"{}\", VALUE)";
        case Option::port: return "ViewerOptions::port";
        case Option::present: return "presenting by {}";
        case Option::preset: return "Plugin::load_preset";
        case Option::public_url: return "ViewerOptions::public_url";
        case Option::range: return "the setting range = \"auto\"";
        case Option::size: return "a `size` setting of {}";
        case Option::threads: break;
    }
    return "the number of threads";
}

std::string_view python_pattern(Option option) {
    switch (option) {
        case Option::backend: return "backend=\"{}\"";
        case Option::call: return "call=\"{}\"";
        case Option::format: return "format=\"{}\"";
        case Option::include: return "include_folders=[FOLDER]";
        case Option::init: return "init=\"{}\"";
        case Option::input: return "inputs={\"{}\": ARRAY}";
        case Option::kernel: return "kernel=NAME";
        case Option::library: return "link=[\"{}\"]";
        case Option::listen: return "listen=ADDRESS";
        case Option::param: return "params[\"{}\"] = VALUE";
        case Option::port: return "port=NUMBER";
        case Option::preset: return "Plugin.load_preset";
        case Option::public_url: return "public_url=URL";
        default: return library_pattern(option);
    }
}

// Global, as it says which program this is.
std::string_view (*option_pattern)(Option) = library_pattern;

}  // namespace

std::string option_text(Option option, std::string_view name) {
    return replace_all(option_pattern(option), "{}", name);
}

std::string member_text(std::string_view type, std::string_view member) {
    if (option_pattern != python_pattern) return std::string(type) + "::" + std::string(member);
    if (member == "set") return "params";
    return std::string(member == "bind" || member == "input_files" ? "inputs" : member);
}

void set_api_for_messages(Api api) { option_pattern = api == Api::python ? python_pattern : library_pattern; }

void set_option_names(std::string_view (*pattern)(Option)) { option_pattern = pattern; }

}  // namespace easel
