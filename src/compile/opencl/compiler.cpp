#include "compile/opencl/compiler.h"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "cl/build_log.h"
#include "cl/kernel_info.h"
#include "compile/diagnostics.h"
#include "compile/opencl/pixel.h"
#include "compile/opencl/types.h"
#include "compile/opencl/unit.h"
#include "compile/variables.h"
#include "core/hash.h"
#include "core/stopwatch.h"

namespace easel::compile::opencl {
namespace {

/// A load builds up to three: the code as it is, with a kernel that reports sizes, and with kernels around pixel
/// functions.
constexpr std::size_t programs_kept = 6;

/// A build that takes less came from the driver's cache, which tells nothing else of itself.
constexpr double least_compile_ms = 30;

std::string options_for(const plugin::Code& code, const cl::Device& device, bool is_quick) {
    std::string options = is_quick ? "-w -cl-opt-disable" : "-w";
    if (code.fast_math) options += " -cl-fast-relaxed-math";
    if (code.debug && device.type == cl::DeviceType::cpu) options += " -g -cl-opt-disable";
    return options;
}

/// Ends the options of a binary whose code has variables, which each program must have its own copy of.
constexpr std::string_view instance_option = " -DEASEL_INSTANCE=";

std::vector<cl::Source> followed_by(std::vector<cl::Source> pieces, const std::string& generated) {
    if (!generated.empty()) pieces.push_back({generated, "generated code"});
    return pieces;
}

std::shared_ptr<const cl::Program> build_program(const cl::Context& context, const std::vector<cl::Source>& pieces,
                                                 const std::string& options) {
    try {
        return std::make_shared<const cl::Program>(context, pieces, options);
    } catch (const cl::StatusError& error) {
        const std::string_view message = error.what();
        const std::string log = tidy_log(message.substr(message.find('\n') + 1));
        // A linker names no file.
        if (error_lines(log).empty()) fail("{}: error: {}", pieces.back().name, log);
        throw Error(log);
    }
}

std::vector<cl::detail::Parameter> declared_parameters(const Definition& definition) {
    std::vector<cl::detail::Parameter> parameters(definition.parameters.size());
    std::ranges::transform(definition.parameters, parameters.begin(), as_parameter);
    return parameters;
}

/// Where the driver names a built-in type, the code must have been read as declaring that one.
void check_numbers(const plugin::Function& function, const cl::detail::Parameter& parameter, const plugin::Type& type) {
    const std::optional<Format> numbers = cl::builtin_numbers(parameter.type.substr(0, parameter.type.find('*')));
    if (!numbers || type.members.empty() || type.members[0].kind == plugin::MemberKind::local_memory) return;
    const std::vector<plugin::Member>& members =
        type.members[0].pointee ? type.members[0].pointee->members : type.members;
    if (members.empty() || (members[0].scalar == numbers->scalar && std::ssize(members) == numbers->channels)) return;
    plugin::fail_at(function.where, "\"{}\" of \"{}\" reads as {}, but was compiled as {}; write its type out plainly",
                    parameter.name, function.name, type.name, parameter.type);
}

}  // namespace

/// The code, compiled as it is and outlined.
class Compiler::Analysis {
public:
    Analysis(const Compiler& compiler, const Sources& sources, bool is_quick)
        : unit(make_unit(sources)),
          options(options_for(sources.code, compiler.context_.device(), is_quick)),
          program(compile_as_any_version(compiler)),
          code(unit.preprocessed(program->kernel_names())),
          outline(code),
          compiler_(compiler) {}

    /// The kernels, and those of `names` that are functions.
    std::vector<plugin::Function> functions(const std::vector<std::string>& names) {
        TypeDescriber types(outline);
        std::vector<plugin::Function> all = describe_all(names, types);
        if (types.question_count() == 0) return all;
        const cl::Buffer<std::uint64_t> results(compiler_.context_, types.question_count());
        cl::Executor(*compiler_.compiled(followed_by(unit.pieces, types.sizes_text()), options),
                     TypeDescriber::sizes_kernel)
            .set_arguments(results)
            .run_task();
        types.answer(results.read_back());
        return describe_all(names, types);
    }

    Unit unit;
    std::string options;
    std::shared_ptr<const cl::Program> program;
    Tokens code;
    Outline outline;
    /// NVIDIA's driver takes them in OpenCL C 1.2 too.
    bool has_variables = has_opencl_variables(code);

private:
    /// A driver takes OpenCL C 1.2 unless it is told otherwise. Adds to `options` what it had to be told.
    std::shared_ptr<const cl::Program> compile_as_any_version(const Compiler& compiler) {
        std::optional<std::string> message;
        for (const char* version : {"", " -cl-std=CL3.0", " -cl-std=CL2.0"}) {
            try {
                auto compiled = compiler.compiled(unit.pieces, options + version);
                options += version;
                return compiled;
            } catch (const Error& error) {
                const std::size_t count = error_lines(error.what()).size();
                const bool is_about_the_code = contains(error.what(), unit.files[1] + ":");
                if (!message || (is_about_the_code && count < error_lines(*message).size())) message = error.what();
                if (is_syntax_error(*message) && count == 1) break;
            }
        }
        throw Error(*message);
    }

    std::vector<plugin::Function> describe_all(const std::vector<std::string>& names, TypeDescriber& types) {
        const std::vector<std::string> kernels = program->kernel_names();
        std::vector<plugin::Function> all;
        for (const std::string& name : kernels) {
            if (name.starts_with(generated_prefix) && outline.function(name) == nullptr) continue;
            all.push_back(describe(name, cl::parameters_of(cl::Executor(*program, name).get()), types));
            all.back().is_kernel = true;
        }
        for (const std::string& name : names) {
            const Definition* definition = outline.function(name);
            if (definition == nullptr || std::ranges::count(all, name, &plugin::Function::name) > 0) continue;
            all.push_back(describe(name, declared_parameters(*definition), types));
            all.back().result = types.value(definition->result);
        }
        std::ranges::stable_sort(all, {}, [](const plugin::Function& function) { return function.where.line; });
        return all;
    }

    plugin::Function describe(const std::string& name, std::vector<cl::detail::Parameter> parameters,
                              TypeDescriber& types) {
        const Definition* definition = outline.function(name);
        if (definition != nullptr && definition->parameters.size() == parameters.size() &&
            !std::ranges::all_of(parameters, &cl::detail::Parameter::is_known)) {
            parameters = declared_parameters(*definition);
        }
        if (definition == nullptr || !std::ranges::equal(definition->parameters, parameters, {}, &Declarator::name,
                                                         &cl::detail::Parameter::name)) {
            fail(
                "{}: the compiler has a kernel \"{}\" whose signature cannot be found in the code; write it out "
                "plainly",
                unit.files[1], name);
        }
        plugin::Function function{.name = name, .where = {unit.files[definition->name.file], definition->name.line}};
        outline.describe(function);
        function.uses.variables = has_variables;
        if (has_variables) function.why_unsavable = "OpenCL cannot read a program's own variables; use buffers";
        for (std::size_t i = 0; i < parameters.size(); ++i) {
            plugin::Type type = types.argument(definition->parameters[i].type, parameters[i]);
            check_numbers(function, parameters[i], type);
            if (parameters[i].kind == cl::detail::ArgumentKind::image && !type.members.empty())
                type.members[0].scalar = outline.image_numbers(*definition, i).value_or(Scalar::u64);
            if (parameters[i].kind == cl::detail::ArgumentKind::local) function.uses.dynamic_shared_memory = true;
            function.arguments.push_back({parameters[i].name, std::move(type)});
        }
        return function;
    }

    const Compiler& compiler_;
};

std::shared_ptr<const cl::Program> Compiler::compiled(const std::vector<cl::Source>& pieces,
                                                      const std::string& options) const {
    const std::string key = hash_hex(options + "\n" + cl::joined_text(pieces));
    const auto has_key = [&](const auto& entry) { return entry.first == key; };
    std::unique_lock lock(mutex_);
    if (std::ranges::none_of(recent_, has_key)) {
        recent_.emplace_front(key,
                              std::async(std::launch::deferred, build_program, std::cref(context_), pieces, options));
        if (recent_.size() > programs_kept) recent_.pop_back();
    }
    const auto program = std::ranges::find_if(recent_, has_key)->second;
    lock.unlock();
    try {
        return program.get();
    } catch (...) {
        lock.lock();
        std::erase_if(recent_, has_key);
        throw;
    }
}

plugin::Signatures Compiler::read_signatures(const Sources& sources, const std::vector<std::string>& names) const {
    std::unique_lock lock(mutex_);
    const bool is_quick = sources.fingerprint == quick_fingerprint_;
    lock.unlock();
    Analysis analysis(*this, sources, is_quick);
    plugin::Signatures signatures{analysis.functions(names)};
    if (const std::size_t at = analysis.options.find("-cl-std"); at != std::string::npos)
        signatures.guesses.push_back(
            fmt::format("the code is not OpenCL C 1.2, so it is built with {}", analysis.options.substr(at)));
    return signatures;
}

Binary Compiler::build(const Sources& sources, const plugin::Exports& exports) const {
    const Stopwatch clock;
    Analysis analysis(*this, sources, false);
    Binary binary = binary_of(analysis, exports);
    binary.was_cached = clock.elapsed_ms() < least_compile_ms;
    return binary;
}

std::optional<Binary> Compiler::build_quickly(const Sources& sources, const plugin::Exports& exports,
                                              const Probe& probe) const {
    if (sources.code.debug) return std::nullopt;
    try {
        Analysis analysis(*this, sources, true);
        std::unique_lock lock(mutex_);
        quick_fingerprint_ = sources.fingerprint;
        lock.unlock();
        probe.on_done();
        return binary_of(analysis, exports);
    } catch (const Error&) {
        // If the code is at fault, the final build will say how.
        return std::nullopt;
    }
}

QuickTerms Compiler::quick_terms() const {
    // PoCL does most of its work at a kernel's first launch, so a second build would only stop the frames again.
    if (context_.device().type == cl::DeviceType::cpu) return {.least_final_ms = INFINITY};
    return {.least_final_ms = 120, .slowdown = 20};
}

Binary Compiler::binary_of(Analysis& analysis, const plugin::Exports& exports) const {
    std::vector<std::string> names;
    for (const plugin::Entry& entry : exports.entries) {
        if (entry.is_pixel) names.push_back(entry.function);
    }
    const auto functions = names.empty() ? std::vector<plugin::Function>{} : analysis.functions(names);
    Binary binary;
    std::string generated;
    for (const plugin::Entry& entry : exports.entries) {
        binary.entries.push_back(entry.is_pixel ? fmt::format("{}pixel_{}", generated_prefix, binary.entries.size())
                                                : entry.function);
        if (!entry.is_pixel) continue;
        const auto function = std::ranges::find(functions, entry.function, &plugin::Function::name);
        if (function == functions.end()) fail("the code has no function \"{}\"", entry.function);
        generated += pixel_kernel(binary.entries.back(), entry, *function, *analysis.outline.function(entry.function));
    }
    const std::vector<cl::Source> pieces = followed_by(analysis.unit.pieces, generated);
    std::ignore = compiled(pieces, analysis.options);
    binary.image =
        analysis.options + std::string(analysis.has_variables ? instance_option : "") + "\n" + cl::joined_text(pieces);
    return binary;
}

std::shared_ptr<const cl::Program> Compiler::program_of(const Binary& binary) const {
    const std::size_t end = binary.image.find('\n');
    const std::vector<cl::Source> pieces{{binary.image.substr(end + 1)}};
    const std::string options = binary.image.substr(0, end);
    // PoCL shares the variables of programs whose code and options are the same.
    static std::atomic<int> instances = 0;
    return compiled(pieces, options.ends_with(instance_option) ? options + std::to_string(++instances) : options);
}

}  // namespace easel::compile::opencl
