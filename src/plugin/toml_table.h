#pragma once

#include <optional>

#include "plugin/value.h"

namespace easel::plugin {

// Each throws Error, with the place and the key, if the value is of another kind.
[[nodiscard]] double as_number(const Value& value);
[[nodiscard]] int as_integer(const Value& value, int lowest, int highest);
[[nodiscard]] bool as_boolean(const Value& value);
[[nodiscard]] const std::string& as_text(const Value& value);
[[nodiscard]] const std::vector<Value>& as_table(const Value& value);
/// A list, or one item that stands for a list of one.
[[nodiscard]] std::vector<std::string> as_texts(const Value& value);
[[nodiscard]] std::vector<double> as_numbers(const Value& value);
/// The position of the text among `choices`.
[[nodiscard]] int as_choice(const Value& value, const std::vector<std::string>& choices);

/// A table with a fixed set of keys.
class Table {
public:
    /// Throws Error for any other key, with the nearest valid one.
    Table(const Value& value, const std::vector<std::string>& keys);

    /// Null if the key is absent.
    [[nodiscard]] const Value* find(std::string_view key) const;

    // Each leaves `out` alone if the key is absent.
    void read(std::string_view key, bool& out) const;
    void read(std::string_view key, double& out) const;
    void read(std::string_view key, std::optional<double>& out) const;
    void read(std::string_view key, std::string& out) const;
    void read(std::string_view key, std::vector<std::string>& out) const;
    void read(std::string_view key, std::optional<Value>& out) const;
    template <class Enum>
    void read(std::string_view key, Enum& out, const std::vector<std::string>& choices) const {
        if (const Value* value = find(key)) out = static_cast<Enum>(as_choice(*value, choices));
    }

private:
    const Value& value_;
};

}  // namespace easel::plugin
