// Advice in a message names what to change, and C++, a command line and a script each have their own word for that.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace easel {

enum class Option : std::uint8_t {
    arg,      ///< Takes the argument's name.
    backend,  ///< Takes the back end's.
    block,
    call,    ///< Takes the function's name, as `init` does.
    format,  ///< Takes the screen's.
    fps,
    include,
    init,
    input,          ///< Takes the input's name.
    input_setting,  ///< Takes NAME.KEY=VALUE.
    kernel,
    library,  ///< Takes its name.
    listen,
    param,  ///< Takes the parameter's name.
    port,
    present,  ///< Takes the path's name.
    preset,
    public_url,
    range,  ///< Takes no name: it is the automatic one.
    size,   ///< Takes WIDTHxHEIGHT.
    threads,
};

/// How this program's users write the option: as the C++ library does, unless `main` has said otherwise.
[[nodiscard]] std::string option_text(Option option, std::string_view name = "");

/// The same for a member of one of the public classes, as the place that a value came from.
[[nodiscard]] std::string member_text(std::string_view type, std::string_view member);

/// For `main`, before it starts a thread. `pattern` gives each option's text, with `{}` for the name that it takes.
void set_option_names(std::string_view (*pattern)(Option));

}  // namespace easel
