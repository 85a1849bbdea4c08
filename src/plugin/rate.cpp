#include "plugin/rate.h"

#include "core/text.h"

namespace easel::plugin {

std::string Rate::text() const {
    if (!is_free()) return "display";
    return is_max() ? "max" : fmt::format("{}", frames_per_second);
}

Rate read_rate(const Value& value) {
    if (value.text == "display") return {};
    if (value.text == "max") return {INFINITY};
    const double number = value.is_number() ? value.number : parse_number(value.text).value_or(0);
    if (!(number >= Rate::least && number <= Rate::most)) {
        fail_at(value.where, R"(the rate is {}; it must be "display", "max", or frames a second from {} to {:.0f})",
                value.toml(), Rate::least, Rate::most);
    }
    return {number};
}

}  // namespace easel::plugin
