#pragma once

#include <functional>
#include <map>
#include <set>

#include "compile/tokens.h"

namespace easel::compile {

/// Which lines of one file depend on a macro that the code tests without having defined it. A header that lacks a
/// declaration causes an error, but one that lacks such a macro would only change the result.
class Conditions {
public:
    /// Takes the file's lines in order.
    void read(TokenSpan line, const std::function<bool(const std::string&)>& is_defined);
    /// Such a macro, on which a token of `code` that is not blank depends, or the definition of one of the `used`
    /// words.
    [[nodiscard]] std::string undefined_macro(TokenSpan code, const std::set<std::string>& used) const;

private:
    std::vector<std::string> open_;  ///< For each open condition, its undefined macro, if it has one.
    std::map<int, std::string> by_line_;
    std::map<std::string, std::string> by_definition_;
};

}  // namespace easel::compile
