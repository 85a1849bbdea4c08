#include "plugin/toml_table.h"

#include <toml++/toml.h>

#include <algorithm>
#include <cmath>

#include "core/text.h"

namespace easel::plugin {
namespace {

using Kind = Value::Kind;

Value convert(const toml::node& node, const std::string& key, const Where& start) {
    Value value{.key = key, .where = {start.source, start.line + static_cast<int>(node.source().begin.line) - 1}};
    if (const auto* table = node.as_table()) {
        // toml++ sorts keys, but controls appear in the order written.
        std::vector<std::pair<const toml::key*, const toml::node*>> entries;
        for (const auto& [name, item] : *table) entries.emplace_back(&name, &item);
        std::ranges::sort(
            entries, [](const auto& a, const auto& b) { return a.first->source().begin < b.first->source().begin; });
        for (const auto& [name, item] : entries) value.items.push_back(convert(*item, std::string(name->str()), start));
    } else if (const auto* array = node.as_array()) {
        value.kind = Kind::list;
        for (const toml::node& item : *array) value.items.push_back(convert(item, key, start));
    } else if (const auto* text = node.as_string()) {
        value.kind = Kind::text;
        value.text = text->get();
    } else if (const auto* flag = node.as_boolean()) {
        value.kind = Kind::boolean;
        value.number = flag->get() ? 1 : 0;
    } else if (const auto* integer = node.as_integer()) {
        value.kind = Kind::integer;
        value.number = static_cast<double>(integer->get());
    } else if (const auto* real = node.as_floating_point(); real != nullptr && std::isfinite(real->get())) {
        value.kind = Kind::real;
        value.number = real->get();
    } else {
        fail_at(value.where, "\"{}\" cannot be a date, a time, inf or nan", key);
    }
    return value;
}

[[noreturn]] void fail_kind(const Value& value, std::string_view expected) {
    fail_at(value.where, "\"{}\" is {}; it must be {}", value.key, value.toml(), expected);
}

}  // namespace

Value parse_toml(std::string_view text, const std::string& file, int first_line) {
    try {
        return convert(toml::parse(text), "", {file, first_line});
    } catch (const toml::parse_error& error) {
        fail_at({file, first_line + static_cast<int>(error.source().begin.line) - 1}, "{}", error.description());
    }
}

std::string toml_quote(std::string_view text) {
    std::string quoted = "\"";
    for (const char c : text) {
        if (c == '"' || c == '\\') quoted += '\\';
        quoted += static_cast<unsigned char>(c) < 32 || c == 127 ? fmt::format("\\u{:04x}", int{c}) : std::string(1, c);
    }
    return quoted + '"';
}

std::string Value::toml() const {
    std::vector<std::string> parts;
    parts.reserve(items.size());
    for (const Value& item : items) {
        const bool bare = !item.key.empty() && std::ranges::all_of(item.key, is_word_char);
        parts.push_back((kind == Kind::table ? (bare ? item.key : toml_quote(item.key)) + " = " : "") + item.toml());
    }
    switch (kind) {
        case Kind::integer: return fmt::format("{:.0f}", number);
        case Kind::real:
            return fmt::format("{}{}", number, number == std::floor(number) && std::abs(number) < 1e16 ? ".0" : "");
        case Kind::boolean: return number != 0 ? "true" : "false";
        case Kind::text: return toml_quote(text);
        case Kind::list: return "[" + join(parts) + "]";
        default: return "{ " + join(parts) + " }";
    }
}

double as_number(const Value& value) {
    if (!value.is_number()) fail_kind(value, "a number");
    return value.number;
}

int as_integer(const Value& value, int lowest, int highest) {
    if (value.kind != Kind::integer || value.number < lowest || value.number > highest) {
        fail_kind(value, fmt::format("a whole number from {} to {}", lowest, highest));
    }
    return static_cast<int>(value.number);
}

bool as_boolean(const Value& value) {
    if (value.kind != Kind::boolean) fail_kind(value, "true or false");
    return value.number != 0;
}

const std::string& as_text(const Value& value) {
    if (value.kind != Kind::text) fail_kind(value, "text in quotes");
    return value.text;
}

const std::vector<Value>& as_table(const Value& value) {
    if (value.kind != Kind::table) fail_kind(value, "a table");
    return value.items;
}

std::vector<std::string> as_texts(const Value& value) {
    if (value.kind != Kind::list) return {as_text(value)};
    std::vector<std::string> texts(value.items.size());
    std::ranges::transform(value.items, texts.begin(), as_text);
    return texts;
}

std::vector<double> as_numbers(const Value& value) {
    if (value.kind != Kind::list) return {as_number(value)};
    std::vector<double> numbers(value.items.size());
    std::ranges::transform(value.items, numbers.begin(), as_number);
    return numbers;
}

int as_choice(const Value& value, const std::vector<std::string>& choices) {
    const auto found = std::ranges::find(choices, as_text(value));
    if (found == choices.end())
        fail_at(value.where, "\"{}\" cannot be \"{}\"; {}", value.key, value.text, suggest(value.text, choices));
    return static_cast<int>(found - choices.begin());
}

Table::Table(const Value& value, const std::vector<std::string>& keys) : value_(value) {
    for (const Value& item : as_table(value)) {
        if (std::ranges::find(keys, item.key) == keys.end()) {
            fail_at(item.where, "unknown key \"{}\"; {}", item.key, suggest(item.key, keys));
        }
    }
}

const Value* Table::find(std::string_view key) const {
    const auto found = std::ranges::find(value_.items, key, &Value::key);
    return found == value_.items.end() ? nullptr : &*found;
}

void Table::read(std::string_view key, bool& out) const {
    if (const Value* value = find(key)) out = as_boolean(*value);
}

void Table::read(std::string_view key, double& out) const {
    if (const Value* value = find(key)) out = as_number(*value);
}

void Table::read(std::string_view key, std::optional<double>& out) const {
    if (const Value* value = find(key)) out = as_number(*value);
}

void Table::read(std::string_view key, std::string& out) const {
    if (const Value* value = find(key)) out = as_text(*value);
}

void Table::read(std::string_view key, std::vector<std::string>& out) const {
    if (const Value* value = find(key)) out = as_texts(*value);
}

void Table::read(std::string_view key, std::optional<Value>& out) const {
    if (const Value* value = find(key)) out = *value;
}

}  // namespace easel::plugin
