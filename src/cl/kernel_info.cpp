#include "cl/kernel_info.h"

#include "cl/status.h"
#include "core/text.h"

namespace easel::cl {
namespace {

using detail::ArgumentKind;

constexpr std::array<std::string_view, 11> scalar_names{"char", "uchar", "short", "ushort", "int",   "uint",
                                                        "long", "ulong", "half",  "float",  "double"};

std::string text_about(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name) {
    std::size_t size = 0;
    check(clGetKernelArgInfo(kernel, index, name, 0, nullptr, &size), "clGetKernelArgInfo");
    std::vector<char> text(size + 1);
    check(clGetKernelArgInfo(kernel, index, name, size, text.data(), nullptr), "clGetKernelArgInfo");
    return text.data();
}

detail::Parameter parameter_of(cl_kernel kernel, cl_uint index) {
    constexpr std::string_view call = "clGetKernelArgInfo";
    if (std::size_t size = 0;
        clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_NAME, 0, nullptr, &size) == CL_KERNEL_ARG_INFO_NOT_AVAILABLE) {
        return {.name = "unnamed", .is_known = false};
    }
    const auto space = query<cl_uint>(call, clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER);
    const auto access = query<cl_uint>(call, clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER);
    const auto qualifiers = query<cl_bitfield>(call, clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER);
    detail::Parameter parameter{text_about(kernel, index, CL_KERNEL_ARG_NAME),
                                text_about(kernel, index, CL_KERNEL_ARG_TYPE_NAME)};
    if (parameter.type == "sampler_t") {
        parameter.kind = ArgumentKind::sampler;
    } else if (access != CL_KERNEL_ARG_ACCESS_NONE && !parameter.type.ends_with('*') &&
               !builtin_numbers(parameter.type)) {
        parameter.kind = ArgumentKind::image;
        parameter.readable = access != CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
        parameter.writable = access != CL_KERNEL_ARG_ACCESS_READ_ONLY;
        parameter.dimensions = image_dimensions(parameter.type);
    } else if (space == CL_KERNEL_ARG_ADDRESS_LOCAL) {
        parameter.kind = ArgumentKind::local;
    } else if (space != CL_KERNEL_ARG_ADDRESS_PRIVATE) {
        parameter.kind = ArgumentKind::buffer;
        parameter.writable = space == CL_KERNEL_ARG_ADDRESS_GLOBAL && (qualifiers & CL_KERNEL_ARG_TYPE_CONST) == 0;
    }
    return parameter;
}

}  // namespace

std::vector<detail::Parameter> parameters_of(cl_kernel kernel) {
    std::vector<detail::Parameter> all(query<cl_uint>("clGetKernelInfo", clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS));
    for (cl_uint i = 0; i < all.size(); ++i) all[i] = parameter_of(kernel, i);
    return all;
}

std::optional<Format> builtin_numbers(std::string_view type) {
    for (std::size_t i = 0; i < scalar_names.size(); ++i) {
        if (!type.starts_with(scalar_names[i])) continue;
        const std::string_view suffix = type.substr(scalar_names[i].size());
        for (const int channels : {1, 2, 3, 4, 8, 16}) {
            if (suffix == (channels == 1 ? "" : std::to_string(channels)))
                return Format{static_cast<Scalar>(i), channels};
        }
    }
    return std::nullopt;
}

std::string_view scalar_name(Scalar scalar) { return scalar_names[static_cast<std::size_t>(scalar)]; }

int image_dimensions(std::string_view type) {
    return type == "image1d_t" || type == "image2d_t" || type == "image3d_t" ? type[5] - '0' : 0;
}

}  // namespace easel::cl
