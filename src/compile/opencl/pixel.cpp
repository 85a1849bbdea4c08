#include "compile/opencl/pixel.h"

#include <algorithm>

#include "cl/kernel_info.h"
#include "core/numbers.h"
#include "core/text.h"

// The user's macros are in force in this text, so every name starts with easel_.

namespace easel::compile::opencl {
namespace {

using plugin::Supply;

/// Kernels cannot take bool or size_t.
std::string passed_parameter(const Definition& definition, std::size_t index, const std::string& name) {
    const auto& [old_name, type] = definition.parameters[index];
    if (type.pointers == 0 && type.array_rank == 0 && (type.base == "bool" || type.base == "ulong"))
        return fmt::format("{} {}", type.base == "bool" ? "uchar" : "ulong", name);
    Tokens tokens = definition.parameter_tokens[index];
    const auto last = std::find(tokens.rbegin(), tokens.rend(), std::string_view(old_name));
    if (last == tokens.rend()) return spelled(tokens) + " " + name;
    last->text = name;
    return spelled(tokens);
}

/// Braces suit scalars, vectors and the user's own structs alike.
std::string supplied_value(Supply supply, const plugin::Type& type) {
    const std::string_view part = cl::scalar_name(type.members[0].scalar);
    switch (supply) {
        case Supply::index: return fmt::format("({}){{easel_index}}", type.name);
        case Supply::at2: return fmt::format("({}){{easel_x, easel_y}}", type.name);
        case Supply::at3: return fmt::format("({}){{easel_x, easel_y, easel_z}}", type.name);
        default:
            return fmt::format("({0}){{(({1})easel_x + 0.5f) / easel_width, (({1})easel_y + 0.5f) / easel_height}}",
                               type.name, part);
    }
}

std::string store_channel(const std::string& value, Format to, int channel) {
    const std::string_view type = cl::scalar_name(to.scalar);
    const std::string at = fmt::format("easel_index * {} + {}", to.channels, channel);
    if (to.scalar == Scalar::f16)
        return fmt::format("vstore_half((float){}, {}, (__global half*)easel_out);\n", value, at);
    std::string stored = value;
    if (to.encoding != Encoding::plain) {
        stored = fmt::format("convert_{}_sat((float){} * {} + 0.5f)", type, value, range_of(to.scalar).highest);
    } else if (!is_float(to.scalar)) {
        stored = fmt::format("convert_{}_sat({})", type, value);
    }
    return fmt::format("((__global {}*)easel_out)[{}] = {};\n", type, at, stored);
}

std::string store_result(const plugin::Entry& entry, const plugin::Type& result) {
    const Format to = entry.target;
    std::string text;
    if (!entry.converted_from) {
        text = fmt::format("((__global {}*)easel_out)[easel_index] = easel_result;\n", result.name);
        // The padding of a 3-vector is the target's alpha.
        if (result.vector_format() == Format{to.scalar, 3} && to.channels == 4) text += store_channel("1", to, 3);
        return text;
    }
    const int from_channels = entry.converted_from->channels;
    for (int c = 0; c < to.channels; ++c) {
        const int source = from_channels == 1 && c < 3 ? 0 : c;
        text += store_channel(source < from_channels ? "easel_result" + result.members[source].path : "1", to,
                              to.encoding == Encoding::normalized_bgr && c < 3 ? 2 - c : c);
    }
    return text;
}

}  // namespace

std::string pixel_kernel(const std::string& name, const plugin::Entry& entry, const plugin::Function& function,
                         const Definition& definition) {
    std::string parameters;
    std::vector<std::string> arguments;
    for (std::size_t i = 0; i < entry.supplies.size(); ++i) {
        if (entry.supplies[i] == Supply::passed) {
            parameters += ", " + passed_parameter(definition, i, arguments.emplace_back(fmt::format("easel_{}", i)));
        } else {
            arguments.push_back(supplied_value(entry.supplies[i], function.arguments[i].type));
        }
    }
    return fmt::format(
        "__kernel void {}(__global void* easel_out, int easel_width, int easel_height, int easel_depth{}) {{\n"
        "const int easel_x = get_global_id(0), easel_y = get_global_id(1), easel_z = get_global_id(2);\n"
        "if (easel_x >= easel_width || easel_y >= easel_height || easel_z >= easel_depth) return;\n"
        "const size_t easel_index = ((size_t)easel_z * easel_height + easel_y) * easel_width + easel_x;\n"
        "const {} easel_result = {}({});\n{}}}\n",
        name, parameters, function.result.name, entry.function, join(arguments), store_result(entry, function.result));
}

}  // namespace easel::compile::opencl
