#include "plugin/formats.h"

#include <algorithm>
#include <array>

#include "core/option_names.h"
#include "core/text.h"
#include "plugin/builtins.h"
#include "plugin/doubts.h"

namespace easel::plugin {
namespace {

/// One place where a resource reaches a function.
struct Use {
    const Step* step;
    const Argument* argument;
    const Reference* reference;

    [[nodiscard]] const Member& member() const { return reference->member; }
    [[nodiscard]] bool is_result() const { return step->is_result(*argument); }
    [[nodiscard]] const Where& where() const { return step->function.where; }
    [[nodiscard]] std::string text() const {
        if (is_result()) return fmt::format("the result ({}) of \"{}\"", argument->type.name, step->function.name);
        return fmt::format("\"{}\" ({}) of \"{}\"", argument->name, argument->type.name, step->function.name);
    }
};

std::vector<Use> uses_in(const Step& step) {
    std::vector<Use> uses;
    step.for_each_argument([&](const Argument& argument) {
        for (const Reference& reference : argument.references) uses.push_back({&step, &argument, &reference});
    });
    return uses;
}

std::vector<Use> uses_of(const Plan& plan, int resource) {
    std::vector<Use> uses;
    for (const Pass& pass : plan.passes) {
        for (const Step& step : pass.steps) {
            std::ranges::copy_if(uses_in(step), std::back_inserter(uses),
                                 [&](const Use& use) { return use.reference->resource == resource; });
        }
    }
    return uses;
}

/// The format whose elements are exactly `type`. Padding counts as a channel, as in OpenCL's float3.
Format natural_format(const Type& type) {
    const std::optional<Format> vector = type.vector_format();
    const std::size_t channels = vector ? type.size_bytes / size_bytes(vector->scalar) : 0;
    if (!vector || channels > 4) return {Scalar::u8, static_cast<int>(type.size_bytes)};
    const bool normalized =
        type.members[0].kind == MemberKind::number && (vector->scalar == Scalar::u8 || vector->scalar == Scalar::u16);
    return {vector->scalar, static_cast<int>(channels), normalized ? Encoding::normalized : Encoding::plain};
}

bool is_packed_color(const Type& type, Format format) {
    return type.vector_format() == Format{Scalar::u32, 1} && format.element_bytes() == 4 &&
           format.encoding != Encoding::plain && format.channels == 4;
}

bool is_whole_element(const Type& type, Format format) {
    const Format natural = natural_format(type);
    const bool own_struct = format.scalar == Scalar::u8 && format.encoding == Encoding::plain;
    return (type.size_bytes == format.element_bytes() && (natural.scalar == format.scalar || own_struct)) ||
           is_packed_color(type, format);
}

/// Whether a use leaves the format open, so that only a guess can settle it.
bool is_vague(const Use& use, Role role) {
    if (use.member().kind != MemberKind::pointer || use.member().pointee->size_bytes == 0) return true;
    const std::optional<Format> format = use.member().pointee->vector_format();
    const bool bytes = format == Format{Scalar::u8, 1} && !use.is_result();
    return role == Role::screen && (bytes || format == Format{Scalar::u32, 1});
}

Format infer_format(Plan& plan, const Resource& resource, const std::vector<Use>& uses) {
    const ResourceSettings& settings = resource.settings;
    const Use* decider = nullptr;
    for (const bool writers : {true, false}) {
        for (const Use& use : uses) {
            if (decider == nullptr && use.member().writable == writers && !is_vague(use, settings.role)) decider = &use;
        }
    }
    const auto writes = [](const Use& use) { return use.member().writable; };
    const auto writer = std::ranges::find_if(uses, writes);
    if (decider != nullptr) {
        const Format format = natural_format(*decider->member().pointee);
        if (format == Format{Scalar::f32, 1} && !decider->is_result() && !plan.settings.has_own_keys) {
            plan.guesses.push_back(fmt::format("{} is taken to be r32f, from {}; for three floats a pixel, use {}",
                                               settings.name, decider->text(), option_text(Option::format, "rgb32f")));
        }
        return format;
    }
    if (writer != uses.end()) {
        plan.guesses.push_back(fmt::format("{} is taken to be rgba8, from {}; set its format if it is not",
                                           settings.name, writer->text()));
    } else if (settings.role != Role::screen) {
        fail_at(settings.where, "nothing shows what \"{}\" holds; give it a format, such as format = \"r32f\"",
                settings.name);
    }
    return rgba8;
}

void settle_result(Plan& plan, const Use& use, const Resource& resource, bool may_convert) {
    Entry& entry = plan.exports.entries[use.step->entry];
    const Type& result = use.step->function.result;
    const Format format = resource.format;
    entry.target = format;
    if (is_whole_element(result, format)) return;
    const std::optional<Format> from = result.vector_format();
    const bool widens = from && format.channels == 4 &&
                        (from->channels == 3 || (from->channels == 1 && resource.settings.role == Role::screen));
    const bool convertible =
        from && from->scalar != Scalar::f16 && (is_float(from->scalar) || format.encoding == Encoding::plain);
    if (!may_convert || !convertible || (from->channels != format.channels && !widens)) {
        fail_at(use.where(), "{} does not fit \"{}\", which is {}{}", use.text(), resource.settings.name, format.name(),
                may_convert ? "" : "; the passes that write it must agree, or its format must be given");
    }
    entry.converted_from = from;
}

bool fits(const Type& pointee, Format format) {
    return is_whole_element(pointee, format) || pointee.vector_format() == Format{format.scalar, 1};
}

/// Floats, unless the pointers that take it ask for the numbers that the file has.
Format file_format(Plan& plan, const ResourceSettings& settings, const FileLayout& file, const std::vector<Use>& uses) {
    if (settings.format || !file.own_format) return file.layout.format;
    std::vector<Use> pointers;
    std::ranges::copy_if(uses, std::back_inserter(pointers),
                         [](const Use& use) { return use.member().kind == MemberKind::pointer; });
    const Format own = *file.own_format;
    const auto samples_integers = [](const Use& use) {
        const Uses& fetches = use.step->function.uses;
        return use.member().kind == MemberKind::texture && fetches.integer_textures && !fetches.float_textures;
    };
    if (!uses.empty() && !is_float(own.scalar) && std::ranges::all_of(uses, samples_integers))
        return {own.scalar, own.channels};
    std::vector<Format> formats{file.layout.format};
    if (file.is_grey) formats.push_back({own.scalar, 1, own.encoding});
    formats.push_back(own);
    if (file.is_image) formats.insert(formats.end(), {{own.scalar, 3, own.encoding}, {Scalar::f32, 3}});
    const auto found = std::ranges::find_if(formats, [&](Format format) {
        return std::ranges::all_of(pointers, [&](const Use& use) { return fits(*use.member().pointee, format); });
    });
    if (found == formats.end()) return formats[0];

    const auto by_channel = std::ranges::find_if(
        pointers, [&](const Use& use) { return !is_whole_element(*use.member().pointee, *found); });
    if (file.is_image && by_channel != pointers.end()) {
        (file.is_grey ? plan.warnings : plan.guesses)
            .push_back(fmt::format(
                "{} gets {} numbers for each pixel of the {}picture \"{}\", as {}; for {}, use {}", by_channel->text(),
                found->channels, file.is_grey ? "grey " : "", settings.name, found->name(),
                file.is_grey ? "one" : "three",
                setting_text(settings, "format", Format{found->scalar, file.is_grey ? 1 : 3, found->encoding}.name())));
    }
    return *found;
}

/// As NumPy has it.
std::string_view array_type_name(Scalar scalar) {
    constexpr std::array names{"int8",  "uint8",  "int16",   "uint16",  "int32",  "uint32",
                               "int64", "uint64", "float16", "float32", "float64"};
    return names.at(static_cast<std::size_t>(scalar));
}

void check_pointer(Plan& plan, const Use& use, const Resource& resource) {
    const Type& pointee = *use.member().pointee;
    const Format format = resource.format;
    if (fits(pointee, format)) return;
    const std::string mismatch = fmt::format("{} fits neither the format of \"{}\", {}, nor one of its channels",
                                             use.text(), resource.settings.name, format.name());
    if (const std::optional<Format> wanted = pointee.vector_format();
        !resource.settings.format && resource.settings.bound && wanted && wanted->scalar != format.scalar)
        fail_at(use.where(), "{}; convert the array to {}", mismatch, array_type_name(wanted->scalar));
    if (!resource.settings.format) {
        const bool can_convert = !resource.settings.file.empty() && pointee.vector_format();
        fail_at(use.where(), "{}; set its format to say what is meant{}", mismatch,
                can_convert ? ", as with " + setting_text(resource.settings, "format", natural_format(pointee).name())
                            : "");
    }
    // Only element_bytes makes more than four channels.
    if (format.channels > 4 && pointee.size_bytes != 0 && format.element_bytes() % pointee.size_bytes != 0)
        fail_at(use.where(), "{}; give it element_bytes = {}", mismatch, pointee.size_bytes);
    if (pointee.size_bytes != 0) plan.guesses.push_back(mismatch + "; it gets the bytes as they are");
}

void check_image(const Use& use, const Resource& resource) {
    const Format format = resource.format;
    const ResourceSettings& settings = resource.settings;
    if (format.channels > 4 || size_bytes(format.scalar) > 4 ||
        (format.channels == 3 && use.member().kind != MemberKind::texture && use.member().writable)) {
        fail_at(use.where(), "{} cannot take \"{}\", which is {}; use 1, 2 or 4 channels of up to 32 bits", use.text(),
                settings.name, format.name());
    }
    const bool reads_floats = is_float(format.scalar) || format.encoding != Encoding::plain;
    if (use.member().kind == MemberKind::texture && settings.sampling.filter == Filter::linear && !reads_floats) {
        fail_at(settings.where, "\"{}\" is {}, and whole numbers cannot be filtered; use filter = \"nearest\"",
                settings.name, format.name());
    }
    if (use.member().dimensions != 0 && static_cast<std::size_t>(use.member().dimensions) != resource.size.size()) {
        fail_at(use.where(), "{} cannot take \"{}\", which has {} dimensions", use.text(), settings.name,
                resource.size.size());
    }
}

/// The hardware returns nonsense for a fetch of the wrong kind, so each kind that the code has needs an image that
/// suits it.
void check_fetches(const Plan& plan, const Step& step) {
    Uses offered;
    bool surface_format_given = false;
    std::vector<std::string> images;
    for (const Use& use : uses_in(step)) {
        const Resource& resource = plan.resources[use.reference->resource];
        const Format format = resource.format;
        if (use.member().kind == MemberKind::pointer) continue;
        images.push_back(fmt::format("\"{}\" is {}D {}", resource.settings.name, resource.size.size(), format.name()));
        if (use.member().kind == MemberKind::surface) {
            offered.surface_bytes |= static_cast<unsigned>(format.element_bytes());
            surface_format_given = surface_format_given || resource.settings.format;
        } else {
            (is_float(format.scalar) || format.encoding != Encoding::plain ? offered.float_textures
                                                                           : offered.integer_textures) = true;
            offered.texture_dimensions |= 1U << resource.size.size();
        }
    }
    const Uses& uses = step.function.uses;
    const auto refuse = [&](std::string_view what, std::string_view fix) {
        fail_at(step.function.where, "\"{}\" {}, but {}; {}", step.function.name, what, join(images), fix);
    };
    if (offered.texture_dimensions != 0) {
        if ((uses.texture_dimensions & 1U) != 0) {
            refuse("uses tex1Dfetch, or a layered or cube texture",
                   "plugins have no such textures, so use tex1D, tex2D or tex3D, or take a pointer");
        }
        if (uses.integer_textures && !offered.integer_textures)
            refuse("samples whole numbers", "give the image a format such as rgba8u or r32u");
        if (uses.float_textures && !offered.float_textures)
            refuse("samples floats", "give the image a format such as rgba8 or r32f");
        if ((uses.texture_dimensions & ~offered.texture_dimensions) != 0)
            refuse("samples a texture of other dimensions", "change its size, or the tex call");
    }
    if (offered.surface_bytes != 0 && !surface_format_given && (uses.surface_bytes & ~offered.surface_bytes) != 0) {
        refuse("moves surface elements of another size", "set the format, such as format = \"rgba32f\" for float4");
    }
}

/// Whether the screen would look the same if the one pixel function that writes it stored RGBA8, and nothing would be
/// lost by changing to another version of the code for the inspector.
bool can_store_display_format(const Plan& plan, const std::vector<Use>& uses) {
    const Resource& screen = plan.resources[0];
    const auto keeps_state = [](const Pass& pass, const Step& step) {
        const auto writes_buffer = [](const Use& use) { return use.member().writable && !use.is_result(); };
        return step.function.keeps_values() || (pass.target == 0 && std::ranges::any_of(uses_in(step), writes_buffer));
    };
    if (plan.reads(slot::sample) || plan.any_step(keeps_state)) return false;
    const FigureSettings& figure = plan.settings.figure;
    if (plan.measures_screen() || figure.contours > 0 || figure.arrows || !figure.label.empty() ||
        (figure.axes && screen.format.channels == 1))
        return false;
    return !screen.settings.format && screen.format.scalar == Scalar::f32 && screen.format.channels != 2 &&
           plan.settings.display.keeps_colors() && !plan.settings.auto_range && !plan.reads(screen.slot + 3) &&
           std::ranges::all_of(uses, [&](const Use& use) {
               return use.is_result() && use.member().pointee->vector_format() == screen.format;
           });
}

}  // namespace

void settle_formats(Plan& plan, const FileLayouts& files, ScreenStorage storage) {
    for (std::size_t index = 0; index < plan.resources.size(); ++index) {
        Resource& resource = plan.resources[index];
        const std::vector<Use> uses = uses_of(plan, static_cast<int>(index));
        if (const auto file = files.find(resource.settings.name); file != files.end()) {
            resource.format = file_format(plan, resource.settings, file->second, uses);
        } else {
            resource.format = resource.settings.format ? *resource.settings.format : infer_format(plan, resource, uses);
        }
        if (index == 0) {
            plan.can_store_display = can_store_display_format(plan, uses);
            plan.stores_display = plan.can_store_display && storage == ScreenStorage::display;
        }
        const bool direct = index == 0 && plan.stores_display;
        if (direct) resource.format = rgba8;
        for (const Use& use : uses) {
            if (use.is_result()) {
                settle_result(plan, use, resource, direct || resource.settings.format);
            } else if (use.member().kind == MemberKind::pointer) {
                check_pointer(plan, use, resource);
            } else {
                check_image(use, resource);
            }
        }
        if (uses.empty() && resource.settings.role == Role::input) {
            std::vector<std::string> others = plan.resource_names();
            std::erase_if(others,
                          [&](const std::string& name) { return name == resource.settings.name || name == "screen"; });
            plan.warnings.push_back(fmt::format("{}: no argument takes the input \"{}\"{}",
                                                resource.settings.where.text(), resource.settings.name,
                                                others.empty() ? "" : "; " + suggest(resource.settings.name, others)));
        }
        if (index == 0 && resource.format.channels > 4) {
            fail_at(uses[0].where(),
                    "{} is not a pixel: the screen takes one to four numbers of one type; set its format",
                    uses[0].text());
        }
        if (index == 0 && std::ranges::none_of(uses, [](const Use& use) { return use.member().writable; })) {
            plan.warnings.push_back(
                fmt::format("{}: no pass writes the screen, so it stays black; bind the output with {}, or look at a "
                            "buffer in its place",
                            resource.settings.where.text(), arg_text("out", "screen")));
        }
    }
    for (const Pass& pass : plan.passes) {
        for (const Step& step : pass.steps) check_fetches(plan, step);
    }
}

}  // namespace easel::plugin
