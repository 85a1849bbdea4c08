#include "compile/opencl/types.h"

#include "cl/kernel_info.h"

namespace easel::compile::opencl {
namespace {

using cl::detail::ArgumentKind;
using plugin::Member;
using plugin::MemberKind;
using Members = std::vector<Member>;

/// A type with more numbers than this is only so many bytes.
constexpr std::size_t most_members = 4096;

Members members_of(Format numbers) {
    Members members;
    for (int c = 0; c < numbers.channels; ++c) {
        const std::string path = numbers.channels > 4 ? fmt::format(".s{:x}", c) : fmt::format(".{}", "xyzw"[c]);
        members.push_back({.path = numbers.channels == 1 ? "" : path,
                           .offset = c * size_bytes(numbers.scalar),
                           .scalar = numbers.scalar});
    }
    return members;
}

void append(Members& all, const Members& part, const std::string& path, std::size_t offset) {
    for (Member member : part) {
        member.path.insert(0, path);
        member.offset += offset;
        all.push_back(std::move(member));
    }
}

}  // namespace

std::size_t TypeDescriber::ask(const std::string& expression) {
    return answers_.try_emplace(expression, 1).first->second;
}

// Which questions it asks must not depend on their answers.
std::optional<Members> TypeDescriber::members(const CType& type, const std::string& root, const std::string& path) {
    const auto size_at = [&](const std::string& at) { return ask(fmt::format("sizeof((*({}*)0){})", root, at)); };
    if (type.pointers > 0) return std::nullopt;
    const std::size_t size = size_at(path);
    Members all;
    if (type.array_rank > 0) {
        CType element = type;
        --element.array_rank;
        const std::size_t stride = size_at(path + "[0]");
        const std::optional<Members> part = members(element, root, path + "[0]");
        if (!part || stride == 0 || size / stride * part->size() > most_members) return std::nullopt;
        for (std::size_t i = 0; i < size / stride; ++i) append(all, *part, fmt::format("[{}]", i), i * stride);
        return all;
    }
    if (type.base == "bool") return Members{{.kind = MemberKind::boolean, .scalar = Scalar::u8}};
    // An attribute can make a typedef something other than it seems, such as a vector.
    if (const std::optional<Format> numbers = cl::builtin_numbers(type.base))
        return size == cl::padded_bytes(*numbers) ? std::optional(members_of(*numbers)) : std::nullopt;
    const std::vector<Declarator>* fields = outline_.record(type.base);
    if (fields == nullptr || fields->empty()) return std::nullopt;
    bool complete = true;
    for (const Declarator& field : *fields) {
        const std::size_t offset =
            ask(fmt::format("__builtin_offsetof(__typeof__((*({}*)0){}), {})", root, path, field.name));
        const std::optional<Members> part = members(field.type, root, path + "." + field.name);
        complete = complete && part;
        if (part) append(all, *part, "." + field.name, offset);
    }
    return complete ? std::optional(std::move(all)) : std::nullopt;
}

plugin::Type TypeDescriber::value(const CType& type) {
    const std::string& name = type.spelling;
    const bool is_incomplete =
        (type.base.starts_with("struct ") || type.base.starts_with("union ")) && outline_.record(type.base) == nullptr;
    if (type.pointers > 0 || type.base.empty() || type.base == "void" || is_incomplete) return {name};
    if (const std::optional<Format> numbers = cl::builtin_numbers(name); numbers && type.array_rank == 0)
        return {name, cl::padded_bytes(*numbers), members_of(*numbers)};
    return {name, ask(fmt::format("sizeof({})", name)), members(type, name, "").value_or(Members{})};
}

plugin::Type TypeDescriber::argument(const CType& type, const cl::detail::Parameter& parameter) {
    Member handle{.writable = parameter.writable, .dimensions = cl::image_dimensions(type.base)};
    std::string name = type.spelling + (type.pointers > 0 && !type.spelled_as_pointer ? "*" : "");
    if (type.base == "sampler_t") {
        handle.kind = MemberKind::sampler;
    } else if (parameter.kind == ArgumentKind::value) {
        return value(type);
    } else if (parameter.kind == ArgumentKind::local) {
        handle.kind = MemberKind::local_memory;
    } else if (parameter.kind == ArgumentKind::image) {
        // Arrays of images and the like have no counterpart among a plugin's buffers.
        if (handle.dimensions == 0) return {name};
        handle.kind = parameter.writable ? MemberKind::surface : MemberKind::texture;
    } else {
        CType pointee = type;
        if (type.spelled_as_pointer) pointee.spelling = fmt::format("__typeof__((0, *({})0))", type.spelling);
        if (type.spelled_as_pointer && cl::builtin_numbers(type.base)) pointee.spelling = type.base;
        --(type.pointers > 0 ? pointee.pointers : pointee.array_rank);
        handle.kind = MemberKind::pointer;
        handle.pointee = std::make_shared<plugin::Type>(value(pointee));
    }
    return {std::move(name), sizeof(std::uint64_t), {handle}};
}

std::string TypeDescriber::sizes_text() const {
    std::string text = fmt::format("__kernel void {}(__global ulong* easel_out) {{\n", sizes_kernel);
    for (const auto& question : answers_) text += fmt::format("*easel_out++ = {};\n", question.first);
    return text + "}\n";
}

void TypeDescriber::answer(std::span<const std::uint64_t> results) {
    for (std::size_t i = 0; auto& question : answers_) question.second = results[i++];
}

cl::detail::Parameter as_parameter(const Declarator& declarator) {
    const CType& type = declarator.type;
    cl::detail::Parameter parameter{declarator.name, type.spelling};
    if (type.base.starts_with("image") && type.base.ends_with("_t")) {
        parameter.kind = ArgumentKind::image;
        parameter.writable = type.is_writable_image;
    } else if (type.pointers > 0 || type.array_rank > 0) {
        parameter.kind = type.is_local ? ArgumentKind::local : ArgumentKind::buffer;
        parameter.writable = !type.is_read_only;
    }
    return parameter;
}

}  // namespace easel::compile::opencl
