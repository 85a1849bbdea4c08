// Building programs, and running their kernels.

#include <algorithm>

#include "cl/bindings.h"
#include "cl/build_log.h"
#include "cl/kernel_info.h"
#include "core/fail.h"
#include "core/files.h"
#include "core/text.h"

namespace easel::cl {
namespace {

using detail::Argument;
using detail::ArgumentKind;

std::string_view name_of(ArgumentKind kind) {
    constexpr std::array<std::string_view, 5> names{"a value", "a Buffer", "an Image", "a Sampler", "Local memory"};
    return names[static_cast<std::size_t>(kind)];
}

/// Whole numbers of one size stand in for each other, as they do in C.
bool same_numbers(Scalar a, Scalar b) { return is_float(a) == is_float(b) && size_bytes(a) == size_bytes(b); }

/// Why an argument does not suit a parameter, which drivers leave unchecked for the most part; empty if it does.
std::string objection(const detail::Parameter& parameter, std::optional<Format> numbers, const Argument& argument) {
    if (!parameter.is_known) return "";
    if (argument.kind != parameter.kind)
        return fmt::format("takes {}, but was given {}", name_of(parameter.kind), name_of(argument.kind));
    // The host has no half, so those travel as 16-bit integers.
    if (numbers && argument.scalar &&
        !same_numbers(numbers->scalar == Scalar::f16 ? Scalar::u16 : numbers->scalar, *argument.scalar)) {
        return fmt::format("takes {}, but was given {}", scalar_name(numbers->scalar), scalar_name(*argument.scalar));
    }
    if (argument.kind == ArgumentKind::value && numbers && argument.size_bytes != padded_bytes(*numbers))
        return fmt::format("takes {} bytes, but was given {}", padded_bytes(*numbers), argument.size_bytes);
    if (argument.kind == ArgumentKind::local && argument.size_bytes == 0)
        return "was given no local memory; it needs one element or more";
    if (parameter.dimensions != 0 && parameter.dimensions != argument.dimensions)
        return fmt::format("was given a {}D image", argument.dimensions);
    const bool is_image = argument.kind == ArgumentKind::image;
    if (argument.access == Access::write && (is_image ? parameter.readable : !parameter.writable))
        return "is read, but was given memory that kernels may only write";
    // Many kernels leave `const` off a pointer that they only read.
    if (argument.access == Access::read && is_image && parameter.writable)
        return "is written, but was given memory that kernels may only read";
    return "";
}

khronos::NDRange range_of(const Shape& shape) {
    const auto side = [&](int axis) { return static_cast<std::size_t>(shape.sides[axis]); };
    if (shape.dimensions == 0) return {};
    if (shape.dimensions == 1) return {side(0)};
    return shape.dimensions == 2 ? khronos::NDRange(side(0), side(1)) : khronos::NDRange(side(0), side(1), side(2));
}

std::string text_of(const Shape& shape) {
    return std::to_string(shape.sides[0]) + (shape.dimensions > 1 ? fmt::format("x{}", shape.sides[1]) : "") +
           (shape.dimensions > 2 ? fmt::format("x{}", shape.sides[2]) : "");
}

void check_range(const Range& range, const std::string& kernel) {
    const auto& [size, separator, offset, group] = range;
    if (size.dimensions < 1 || size.dimensions > 3) fail("the range of \"{}\" needs a size of 1 to 3 numbers", kernel);
    for (const auto& [name, shape] : {std::pair{"size", size}, {"offset", offset}, {"work-group", group}}) {
        if (shape.dimensions != 0 && shape.dimensions != size.dimensions)
            fail("the {} of \"{}\" is {}D, but its size is {}D", name, kernel, shape.dimensions, size.dimensions);
        if (std::ranges::min(shape.sides) < 0)
            fail("the {} of \"{}\" is {}; it cannot be negative", name, kernel, text_of(shape));
    }
    for (int axis = 0; axis < group.dimensions; ++axis) {
        if (group.sides[axis] == 0 || size.sides[axis] % group.sides[axis] != 0) {
            fail("the work-group of \"{}\", {}, does not divide its size, {}; round the size up, and check bounds",
                 kernel, text_of(group), text_of(size));
        }
    }
}

}  // namespace

Source Source::from_file(const fs::path& path) { return {read_file(path), shown_path(path)}; }

Program::Program(const Context& context, std::string_view text, std::string_view options)
    : Program(context, std::vector<Source>{{std::string(text)}}, options) {}

Program::Program(const Context& context, const std::vector<Source>& sources, std::string_view options)
    : queue_(share<khronos::CommandQueue>(context.queue())) {
    if (sources.empty()) fail("an OpenCL program needs one source or more");
    checked([&] {
        khronos::Program program;
        const auto build = [&](const std::string& flags) {
            program = khronos::Program(khronos::Context(context.get(), true), joined_text(sources));
            const khronos::Device device(context.device().id, true);
            const cl_int status = clBuildProgram(program(), 1, &context.device().id, flags.c_str(), nullptr, nullptr);
            log_ = place_messages(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device), sources);
            return status;
        };
        cl_int status = build(fmt::format("-cl-kernel-arg-info {}", options));
        // With that option NVIDIA's compiler writes broken PTX for a kernel that has no arguments. Without it,
        // arguments go unchecked.
        if (status != CL_SUCCESS && contains(log_, "Parsing error near '}'")) status = build(std::string(options));
        try {
            check(status, "clBuildProgram");
        } catch (const StatusError& error) {
            throw StatusError(log_.empty() ? error.what() : fmt::format("{}\n{}", error.what(), log_), status);
        }
        program_ = adopt(std::move(program));
    });
}

std::vector<std::string> Program::kernel_names() const {
    return checked([&] {
        const khronos::Program program(get(), true);
        std::vector<std::string> names;
        if (program.getInfo<CL_PROGRAM_NUM_KERNELS>() == 0) return names;
        const std::string list = program.getInfo<CL_PROGRAM_KERNEL_NAMES>();
        for (const std::string_view name : split(list, ';')) names.emplace_back(name);
        return names;
    });
}

Executor::Executor(const Program& program, std::string_view kernel)
    : name_(kernel), queue_(share<khronos::CommandQueue>(program.queue_.get())) {
    if (const std::vector<std::string> names = program.kernel_names(); std::ranges::count(names, name_) == 0)
        fail("the program has no kernel \"{}\"{}", name_, names.empty() ? "" : "; " + suggest(name_, names));
    kernel_ = checked([&] { return adopt(khronos::Kernel(khronos::Program(program.get(), true), name_.c_str())); });
    for (const detail::Parameter& parameter : parameters_of(get()))
        slots_.push_back({parameter, builtin_numbers(parameter.type.substr(0, parameter.type.find('*')))});
}

void Executor::check_count(std::size_t count) const {
    if (count != slots_.size()) fail("\"{}\" has {} arguments, but was given {}", name_, slots_.size(), count);
}

Executor& Executor::set(std::size_t index, const Argument& argument) {
    if (index >= slots_.size()) fail("\"{}\" has {} arguments, so none has index {}", name_, slots_.size(), index);
    Slot& slot = slots_[index];
    const auto subject = [&] {
        return fmt::format("argument {} of \"{}\" ({} {})", index, name_, slot.parameter.type, slot.parameter.name);
    };
    if (const std::string why = objection(slot.parameter, slot.numbers, argument); !why.empty())
        fail("{} {}", subject(), why);

    const auto pass = [&](std::size_t size_bytes, const void* value) {
        const cl_int status = clSetKernelArg(get(), static_cast<cl_uint>(index), size_bytes, value);
        if (status != CL_SUCCESS) check(status, "clSetKernelArg for " + subject());
    };
    switch (argument.kind) {
        case ArgumentKind::buffer:
        case ArgumentKind::image: pass(sizeof(cl_mem), &argument.memory); break;
        case ArgumentKind::sampler: pass(sizeof(cl_sampler), &argument.sampler); break;
        default: pass(argument.size_bytes, argument.value);
    }
    // A kernel holds no reference to its arguments.
    slot.memory = share<khronos::Memory>(argument.memory);
    slot.sampler = share<khronos::Sampler>(argument.sampler);
    slot.is_set = true;
    return *this;
}

Executor& Executor::run(const Range& range) {
    if (const auto unset = std::ranges::find(slots_, false, &Slot::is_set); unset != slots_.end())
        fail("argument {} of \"{}\" ({}) has not been set", unset - slots_.begin(), name_, unset->parameter.name);
    check_range(range, name_);
    if (std::ranges::count(std::span(range.size.sides).first(range.size.dimensions), 0) > 0) return *this;
    checked([&] {
        const khronos::CommandQueue queue = wrap(queue_.get());
        queue.enqueueNDRangeKernel(khronos::Kernel(get(), true), range_of(range.offset), range_of(range.size),
                                   range_of(range.group));
        queue.flush();
    });
    return *this;
}

Executor& Executor::wait() {
    checked([&] { wrap(queue_.get()).finish(); });
    return *this;
}

}  // namespace easel::cl
