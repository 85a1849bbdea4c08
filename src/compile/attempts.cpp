#include "compile/attempts.h"

#include <algorithm>
#include <array>

#include "compile/diagnostics.h"
#include "core/text.h"

namespace easel::compile {
namespace {

struct Failure {
    std::string message;
    bool is_nvrtcs = false;

    [[nodiscard]] std::string first_error() const {
        const std::vector<std::string> errors = error_lines(message);
        return errors.empty() ? std::string(split(message, '\n').at(0)) : errors[0];
    }
};

/// The attempt's names, with those that the errors are about made empty.
std::vector<std::string> accepted_names(const Attempt& attempt, const Failure& failure) {
    std::vector<std::string> names = attempt.names;
    for (const std::string& line : error_lines(failure.message)) {
        for (std::size_t i = 0; i < names.size(); ++i) {
            if (line.starts_with(named_pointer(i) + ":")) names[i].clear();
        }
    }
    return names;
}

/// Goes back to the whole program and to plain NVRTC, as what ruled them out may have been the generated text.
void start_over(Attempt& attempt) {
    attempt.device_code.reset();
    attempt.unusable_headers.clear();
    attempt.route = {};
}

void leave_out_the_unneeded(Attempt& attempt) {
    const bool keeps_calls = attempt.purpose == Purpose::object;
    attempt.device_code = extract_device_code(attempt.program, attempt.ending() + join(attempt.reached, " "),
                                              attempt.unusable_headers, keeps_calls ? Kept::calls : Kept::kernels);
    attempt.route = {};
}

/// Whether the line that an error names has been kept, so that it would only come again.
bool is_still_there(const Attempt& attempt, std::string_view error) {
    const std::vector<std::string_view> parts = split(error, ':');
    const auto line = static_cast<std::size_t>(parts.size() > 1 ? parse_number(parts[1]).value_or(0) : 0);
    const std::string path = fs::absolute(parts[0]).lexically_normal();
    return std::ranges::any_of(attempt.sources().files, [&](const SourceFile& copy) {
        // A copy starts with a `#line`.
        const std::vector<std::string_view> lines = split(copy.text, '\n');
        return copy.path.string().ends_with(path) && line > 0 && line < lines.size() && !trim(lines[line]).empty();
    });
}

struct Row {
    std::string_view name;
    bool (*applies)(const Attempt&, const Failure&);
    void (*change)(Attempt&, const Failure&);
};

/// The first attempt is the code as it is, with NVRTC or with the CPU's GCC. After each failure, the first row that
/// applies makes the next.
constexpr std::array<Row, 7> retries{{
    {"libcu++ integers",
     [](const Attempt& attempt, const Failure& failure) {
         return failure.is_nvrtcs && !attempt.route.libcudacxx_integers &&
                has_clash_of_integers(attempt.route.nvrtc_error->log);
     },
     [](Attempt& attempt, const Failure&) { attempt.route.libcudacxx_integers = true; }},

    // Before 12.8, NVRTC loses the debug information of a function that a macro defines.
    {"macros expanded by GCC",
     [](const Attempt& attempt, const Failure& failure) {
         return failure.is_nvrtcs && !attempt.route.expanded_macros && attempt.route.nvrtc_error->broke_on_macros;
     },
     [](Attempt& attempt, const Failure&) { attempt.route.expanded_macros = true; }},

    // NVRTC takes no host code. Of a syntax error nvcc would say the same, a second later.
    {"nvcc",
     [](const Attempt& attempt, const Failure& failure) {
         return failure.is_nvrtcs && attempt.route.nvrtc_error->has_nvcc &&
                !is_syntax_error(attempt.route.nvrtc_error->log);
     },
     [](Attempt& attempt, const Failure&) { attempt.route.nvcc = true; }},

    // Host code may need libraries that are not here.
    {"device code only",
     [](const Attempt& attempt, const Failure& failure) {
         return !attempt.device_code && !is_about_a_name(failure.first_error()) &&
                (attempt.purpose == Purpose::object ? unusable_header(failure.first_error()).empty()
                                                    : is_host_program(attempt.program));
     },
     [](Attempt& attempt, const Failure& failure) {
         leave_out_the_unneeded(attempt);
         if (attempt.purpose == Purpose::object && is_still_there(attempt, failure.first_error()))
             fail("{}{}", failure.message, advice_for(failure.message));
         attempt.program_error = failure.first_error();
     }},
    // Device code that compiles without a header did not need it, unless it asks whether a macro is defined.
    {"header left out",
     [](const Attempt& attempt, const Failure& failure) {
         const std::string header = unusable_header(failure.first_error());
         return !header.empty() && std::ranges::count(attempt.unusable_headers, header) == 0;
     },
     [](Attempt& attempt, const Failure& failure) {
         attempt.unusable_headers.push_back(unusable_header(failure.first_error()));
         attempt.header_error = failure.message + advice_for(failure.message);
         if (!attempt.device_code) attempt.program_error = failure.first_error();
         leave_out_the_unneeded(attempt);
         if (const std::string& macro = attempt.device_code->undefined_macro; !macro.empty()) {
             fail(
                 "{}\nIt cannot be left out, as the kernels depend on whether {} is defined. Define that yourself, "
                 "or put an empty file of the header's name in an include folder.",
                 attempt.header_error, macro);
         }
     }},

    // A name that is not a function is for the plan to report, with the ones that are.
    {"names dropped",
     [](const Attempt& attempt, const Failure& failure) { return accepted_names(attempt, failure) != attempt.names; },
     [](Attempt& attempt, const Failure& failure) {
         attempt.names = accepted_names(attempt, failure);
         start_over(attempt);
     }},

    // The signatures lack an overload that is only declared, such as a stale prototype in a header.
    {"exports by types",
     [](const Attempt& attempt, const Failure& failure) {
         return attempt.exports && contains(failure.message, "generated code:") &&
                exports_text(*attempt.exports, Naming::by_types) != exports_text(*attempt.exports, attempt.naming);
     },
     [](Attempt& attempt, const Failure&) {
         attempt.naming = Naming::by_types;
         start_over(attempt);
     }},
}};

std::string left_out(const Attempt& attempt) {
    const DeviceCode& code = attempt.device_code.value();
    return (attempt.purpose == Purpose::object ? "the rest of " + shown_path(attempt.program.code.files[0])
                                               : "the host code") +
           (code.headers.empty() ? "" : " and its headers (" + join(code.headers) + ")");
}

Output with_guess(Output output, const Attempt& attempt) {
    if (!attempt.device_code) return output;
    output.guess = fmt::format("the {} are taken not to need {}, left out because of: {}{}",
                               attempt.purpose == Purpose::object ? "calls" : "kernels", left_out(attempt),
                               replace_all(replace_all(attempt.program_error, "fatal ", ""), "error: ", ""),
                               output.guess.empty() ? "" : "; " + output.guess);
    return output;
}

}  // namespace

bool has_clash_of_integers(std::string_view nvrtc_log) {
    return contains(nvrtc_log, "redeclaration of type name \"int64_t\"");
}

std::string Attempt::ending() const {
    if (purpose == Purpose::object) return calls_text(names) + (exports ? exports_text(*exports, naming) : "");
    return (!exports || on_signatures ? signatures_text(names) : "") + (exports ? exports_text(*exports, naming) : "");
}

Output try_attempts(Attempt attempt, const std::function<Output(const Attempt&)>& compile) {
    attempt.name = "as it is";
    if (!attempt.program_error.empty()) leave_out_the_unneeded(attempt);
    for (;;) {
        throw_if(attempt.program.is_abandoned);
        Failure failure;
        try {
            return with_guess(compile(attempt), attempt);
        } catch (const NvrtcError& error) {
            attempt.route.nvrtc_error = error;
            failure = {error.what(), true};
        } catch (const Error& error) {
            failure = {error.what()};
        }
        if (attempt.device_code && attempt.unusable_headers.empty() &&
            !contains(failure.message, attempt.program_error)) {
            failure.message += fmt::format("\nThat is without {}. The whole program fails with:\n  {}",
                                           left_out(attempt), attempt.program_error);
        }
        const auto* row = std::ranges::find_if(retries, [&](const Row& one) { return one.applies(attempt, failure); });
        if (row == retries.end() && !attempt.unusable_headers.empty()) {
            if (contains(attempt.header_error, failure.first_error())) throw Error(attempt.header_error);
            fail("{}\nWithout {}, the {} do not compile:\n{}", attempt.header_error, left_out(attempt),
                 attempt.purpose == Purpose::object ? "calls" : "kernels", failure.message);
        }
        if (row == retries.end()) fail("{}{}", failure.message, attempt.exports ? "" : advice_for(failure.message));
        attempt.name = row->name;
        row->change(attempt, failure);
    }
}

}  // namespace easel::compile
