#include "plugin/binder.h"

#include <algorithm>
#include <cmath>

#include "core/numbers.h"
#include "core/text.h"
#include "plugin/builtins.h"
#include "plugin/calls.h"

namespace easel::plugin {
namespace {

Value name_value(const std::string& key, const std::string& name, const Where& where) {
    return {.kind = Value::Kind::text, .key = key, .text = name, .where = where};
}

const Member* only_member(const Type& type) {
    return type.members.size() == 1 && type.members[0].path.empty() ? type.members.data() : nullptr;
}

/// As a host function's `float** out` does, or a pointer to its state.
bool holds_pointers(const Member& pointer) {
    return pointer.pointee && std::ranges::any_of(pointer.pointee->members, &Member::is_resource);
}

/// The name of the field that holds `member`, within the struct whose own path ends at `path_start`.
std::string field_name(const Member& member, std::size_t path_start) {
    if (path_start >= member.path.size() || member.path[path_start] != '.') return "";
    return member.path.substr(path_start + 1, member.path.find_first_of(".[", path_start + 1) - path_start - 1);
}

/// A value for `width` is more likely meant for the picture than for the argument, and the view and the camera take
/// values as they are.
bool is_claimed(const Settings& settings, const std::string& name) {
    const bool keeps_its_name =
        name.size() > 1 && is_one_of(builtin_name(name), {"width", "height", "size", "view", "camera"});
    return !keeps_its_name && std::ranges::count(settings.controls, name) > 0;
}

std::vector<int> swapped_buffers(const Step& step) {
    std::set<int> current;
    std::set<int> previous;
    step.for_each_argument([&](const Argument& argument) {
        for (const Reference& reference : argument.references)
            (reference.previous ? previous : current).insert(reference.resource);
    });
    std::vector<int> both;
    std::ranges::set_intersection(current, previous, std::back_inserter(both));
    return both;
}

}  // namespace

std::string_view unqualified(std::string_view name) { return name.substr(name.rfind(':') + 1); }

const Value* find_arg(const std::vector<Value>& args, std::string_view name) {
    const auto found =
        std::ranges::find_if(args, [&](const Value& arg) { return arg.key == name || arg.key == unqualified(name); });
    return found == args.end() ? nullptr : &*found;
}

Step Binder::bind(const std::vector<Variable>& constants) {
    Step step{.function = function_, .entry = static_cast<int>(plan_.exports.entries.size())};
    Entry entry{
        .function = function_.name,
        .parameters = function_.parameters,
        // What other files' functions use is not known.
        .cooperative = function_.uses.cooperation || (function_.is_kernel && !plan_.settings.code.linked_files.empty()),
        .is_pixel = function_.is_pixel(),
        .is_call = function_.is_call};
    if (entry.is_pixel) step.arguments = pixel_arguments();

    std::vector<std::size_t> leftovers;
    for (const Variable& variable : function_.arguments) {
        if (entry.is_pixel && entry.supplies.emplace_back(supply(variable)) != Supply::passed) continue;
        Argument& argument = step.arguments.emplace_back(Argument{variable.name, variable.type});
        if (!bind_by_name(argument)) leftovers.push_back(step.arguments.size() - 1);
    }
    bind_constants(constants, step);

    const auto writes_target = [&](const Argument& argument) {
        return std::ranges::any_of(argument.references, [&](const Reference& reference) {
            return reference.resource == target_ && !reference.previous && reference.member.writable;
        });
    };
    bool target_is_bound = target().settings.role == Role::input ||
                           std::ranges::any_of(step.arguments, writes_target) ||
                           std::ranges::any_of(step.constants, writes_target, &std::pair<int, Argument>::second);
    for (const std::size_t leftover : leftovers) bind_leftover(step.arguments[leftover], target_is_bound);

    step.swaps = swapped_buffers(step);
    plan_.exports.entries.push_back(std::move(entry));
    return step;
}

std::vector<Argument> Binder::pixel_arguments() const {
    if (target().settings.role == Role::input) {
        fail_at(function_.where,
                "the pixel function \"{}\" cannot write the input \"{}\"; give its pass a buffer as target",
                function_.name, target().settings.name);
    }
    const Member pointer{
        .kind = MemberKind::pointer, .pointee = std::make_shared<Type>(function_.result), .writable = true};
    std::vector<Argument> arguments{{.name = "(result)",
                                     .type = {function_.result.name, sizeof(void*), {pointer}},
                                     .references = {{pointer, target_}},
                                     .reason = "the target"}};
    for (int axis = 0; axis < 3; ++axis) {
        const Member number{.scalar = Scalar::i32};
        arguments.push_back({.type = {"int", 4, {number}}, .fields = {{number, Formula::slot(target().slot + axis)}}});
    }
    return arguments;
}

Supply Binder::supply(const Variable& variable) const {
    const Value* arg = find_arg(args_, variable.name);
    const std::string& name = arg != nullptr ? arg->text : variable.name;
    if (plan_.find_param(name) != nullptr || plan_.find_resource(name)) return Supply::passed;
    return supply_of(name, variable.type);
}

bool Binder::bind_by_name(Argument& argument) {
    const std::string name(unqualified(argument.name));
    const Param* param = plan_.find_param(name);
    if (const Value* arg = find_arg(args_, argument.name)) {
        if (!function_.is_call || !bind_on_host(argument, *arg)) bind_value(argument, argument.type.members, 0, *arg);
        argument.binding = arg->toml();
        argument.reason = "args";
    } else if (const std::optional<int> resource = plan_.find_resource(name);
               resource || (param != nullptr && !param->guessed)) {
        const Where& where = resource ? plan_.resources[*resource].settings.where : param->where;
        bind_value(argument, argument.type.members, 0, name_value(name, name, where));
        argument.binding = toml_quote(name);
        argument.reason = resource ? "same name" : "parameter";
    } else if (std::optional<Formulas> value = fitting_builtin({name, argument.type}, target());
               value && !is_claimed(plan_.settings, name)) {
        bind_numbers(argument, argument.type.members, std::move(*value), function_.where);
        argument.builtin = builtin_name(name);
        // `size` alone stretches to fit its argument, which `args` would not do.
        argument.binding = argument.builtin == "size" ? "" : toml_quote(argument.builtin);
        argument.reason = "built-in " + argument.builtin;
    } else {
        return function_.is_call && bind_host_type(argument, target());
    }
    return true;
}

void Binder::bind_leftover(Argument& argument, bool& target_is_bound) {
    const Member* only = only_member(argument.type);
    if (only != nullptr && only->is_resource() && only->writable && !target_is_bound &&
        !(function_.is_call && holds_pointers(*only))) {
        target_is_bound = true;
        taken_as_target_ = argument.name;
        argument.references.push_back({*only, target_});
        argument.binding = toml_quote(target().settings.name);
        argument.reason = "the target";
        plan_.guesses.push_back(fmt::format("{}: \"{}\" is taken as its target, {}", function_.name, argument.name,
                                            target().settings.name));
    } else if (only != nullptr && (only->kind == MemberKind::sampler || only->kind == MemberKind::local_memory)) {
        argument.reason = only->kind == MemberKind::sampler ? "the settings of the image before it" : "shared_bytes";
    } else if (const std::optional<Format> format = argument.type.vector_format()) {
        if (plan_.find_param(argument.name) == nullptr) {
            scope_.declare({.name = argument.name,
                            .where = function_.where,
                            .initial = Numbers(format->channels, 1.0),
                            .scalar = format->scalar,
                            .is_bool = argument.type.members[0].kind == MemberKind::boolean,
                            .guessed = true});
        }
        bind_numbers(argument, argument.type.members, scope_.use(*plan_.find_param(argument.name)), function_.where);
        argument.binding = toml_quote(argument.name);
        argument.reason = "a control, guessed";
    } else if (only != nullptr && function_.is_call && holds_pointers(*only)) {
        fail_at(function_.where,
                "nothing binds the argument \"{0}\" ({1}) of \"{2}\"; to give it host memory that is kept between "
                "calls, add [buffers.{0}] with "
                "element_bytes = {3} and size = [1], and args = {{ {0} = \"{0}.host\" }} to its pass",
                argument.name, argument.type.name, function_.name, only->pointee->size_bytes);
    } else if (only != nullptr && only->is_resource()) {
        const std::string doubt = only->writable && !taken_as_target_.empty()
                                      ? fmt::format(
                                            ". \"{0}\" was taken as the target; if \"{1}\" is that, give args = {{ {1} "
                                            "= {2} }} and bind \"{0}\" instead",
                                            taken_as_target_, argument.name, toml_quote(target().settings.name))
                                      : "";
        fail_at(function_.where,
                "nothing binds the argument \"{0}\" ({1}) of \"{2}\"; add [{3}.{0}], or args = {{ {0} = \"NAME\" }} to "
                "its pass{4}",
                argument.name, argument.type.name, function_.name, only->writable ? "buffers" : "inputs", doubt);
    } else {
        const std::string shared = function_.is_call
                                       ? fmt::format(
                                             ". For a struct that the calls share by reference, add [buffers.{0}] with "
                                             "element_bytes = {1} and size = [1], and bind \"{0}.host\"",
                                             argument.name, argument.type.size_bytes)
                                       : "";
        std::vector<std::string> fields;
        for (const Member& member : argument.type.members) {
            const std::string field = field_name(member, 0) + " = ...";
            if (fields.empty() || fields.back() != field) fields.push_back(field);
        }
        fail_at(function_.where,
                "nothing binds the argument \"{0}\" ({1}) of \"{2}\"; add args = {{ {0} = {{ {3} }} }} to its pass{4}",
                argument.name, argument.type.name, function_.name, join(fields), shared);
    }
}

void Binder::bind_constants(const std::vector<Variable>& constants, Step& step) {
    std::vector<std::string>& exported = plan_.exports.constants;
    for (const Variable& constant : constants) {
        const Param* param = plan_.find_param(unqualified(constant.name));
        if (find_arg(args_, constant.name) == nullptr && (param == nullptr || param->guessed)) continue;
        Argument argument{constant.name, constant.type};
        bind_by_name(argument);
        if (std::ranges::count(exported, constant.name) == 0) exported.push_back(constant.name);
        step.constants.emplace_back(static_cast<int>(std::ranges::find(exported, constant.name) - exported.begin()),
                                    std::move(argument));
    }
}

void Binder::bind_value(Argument& argument, std::span<const Member> members, std::size_t path_start,
                        const Value& value) {
    if (members.empty()) {
        fail_at(value.where, "\"{}\" ({}) cannot be bound: the compiler does not describe its type as numbers",
                argument.name, argument.type.name);
    }
    if (value.kind == Value::Kind::table) {
        bind_fields(argument, members, path_start, value);
    } else if (members.size() == 1 && members[0].is_resource()) {
        bind_resource(argument, members[0], value);
    } else if (value.kind == Value::Kind::list && members[0].path.substr(path_start).starts_with('[') &&
               !std::ranges::all_of(members, &Member::is_numeric)) {
        bind_elements(argument, members, path_start, value);
    } else if (members[0].kind == MemberKind::sampler || members[0].kind == MemberKind::local_memory) {
        fail_at(value.where, "\"{}\" cannot be bound: {}", argument.name,
                members[0].kind == MemberKind::sampler ? "a sampler takes the settings of the image before it"
                                                       : "local memory starts empty, and is sized by shared_bytes");
    } else if (!std::ranges::all_of(members, &Member::is_numeric)) {
        fail_at(value.where, "\"{}\" ({}) holds more than numbers; bind a struct by field, with a table", argument.name,
                argument.type.name);
    } else {
        if (value.kind == Value::Kind::text && plan_.find_resource(value.text)) {
            fail_at(value.where,
                    "\"{}\" of \"{}\" is {}, but a buffer or input arrives as a pointer, a texture or a surface; give "
                    "it {}",
                    argument.name, function_.name, argument.type.name,
                    members.size() == 1 ? "a number" : fmt::format("a list of {} numbers", members.size()));
        }
        Formulas numbers = scope_.compile(value, target());
        // Many kernels keep only the top three rows of the camera's matrix.
        if (value.text == "camera.to_world" && members.size() == 12) numbers.resize(12);
        if (argument.type.name.ends_with("cudaExtent") && numbers.size() == 2) numbers.emplace_back(1);
        bind_numbers(argument, members, std::move(numbers), value.where);
    }
}

bool Binder::bind_on_host(Argument& argument, const Value& value) {
    const Member* only = only_member(argument.type);
    if (value.text.ends_with(".host") && (only == nullptr || !only->is_resource())) {
        bind_resource(argument,
                      {.kind = MemberKind::pointer, .pointee = std::make_shared<Type>(argument.type), .writable = true},
                      value);
        return argument.is_host_copy = true;
    }
    if (only == nullptr || only->kind != MemberKind::pointer || only->pointee->members.empty()) return false;
    const bool is_numbers = value.kind == Value::Kind::list || value.text.starts_with("camera.");
    if (value.kind != Value::Kind::table && !is_numbers) return false;
    const Type& pointee = *only->pointee;
    const std::size_t count =
        is_numbers ? std::max<std::size_t>(1, scope_.compile(value, target()).size() / pointee.members.size()) : 1;
    std::vector<Member> members;
    for (std::size_t i = 0; i < count; ++i) {
        for (const Member& member : pointee.members)
            members.emplace_back(member).offset += numbers_offset + i * pointee.size_bytes;
    }
    argument.pointee_bytes = count * pointee.size_bytes;
    bind_value(argument, members, 0, value);
    return true;
}

void Binder::bind_elements(Argument& argument, std::span<const Member> members, std::size_t path_start,
                           const Value& list) {
    const auto path_end = [&](const Member& member) { return member.path.find(']', path_start) + 1; };
    const auto count =
        static_cast<std::size_t>(
            parse_number(members.back().path.substr(path_start + 1, path_end(members.back()) - path_start - 2))
                .value_or(0)) +
        1;
    if (list.items.size() != count)
        fail_at(list.where, "\"{}\" has {} elements, but is given {}", list.key, count, list.items.size());
    for (std::size_t i = 0; i < count; ++i) {
        const std::span<const Member> element = members.subspan(i * members.size() / count, members.size() / count);
        bind_value(argument, element, path_end(element[0]), list.items[i]);
    }
}

void Binder::bind_fields(Argument& argument, std::span<const Member> members, std::size_t path_start,
                         const Value& table) {
    std::vector<std::string> names;
    std::vector<std::span<const Member>> fields;
    for (auto first = members.begin(); first != members.end();) {
        const std::string name = names.emplace_back(field_name(*first, path_start));
        if (name.empty()) fail_at(table.where, "\"{}\" is not a struct, so a table cannot fill it", table.key);
        const auto last = std::find_if(first, members.end(),
                                       [&](const Member& member) { return field_name(member, path_start) != name; });
        fields.emplace_back(first, last);
        first = last;
    }
    for (const Value& item : table.items) {
        if (std::ranges::count(names, item.key) == 0)
            fail_at(item.where, "\"{}\" has no field \"{}\"; {}", table.key, item.key, suggest(item.key, names));
    }
    for (std::size_t i = 0; i < names.size(); ++i) {
        const Value* item = find_arg(table.items, names[i]);
        if (item == nullptr) fail_at(table.where, "\"{}\" needs a value for its field \"{}\"", table.key, names[i]);
        bind_value(argument, fields[i], path_start + 1 + names[i].size(), *item);
    }
}

void Binder::bind_resource(Argument& argument, const Member& member, const Value& value) {
    if (member.kind == MemberKind::pointer && value.kind == Value::Kind::integer && value.number == 0) return;
    constexpr std::string_view suffix = ".previous";
    const bool previous = value.text.ends_with(suffix);
    const bool on_host = value.text.ends_with(".host");
    const std::string name = value.text.substr(0, previous || on_host ? value.text.rfind('.') : std::string::npos);
    if (on_host && (!function_.is_call || member.kind != MemberKind::pointer))
        fail_at(value.where, "only a pointer of a host function can take {}", value.toml());
    const std::optional<int> resource = plan_.find_resource(name);
    if (!resource) {
        std::vector<std::string> names = plan_.resource_names();
        for (std::string& other : names) other += contains(name, ".") ? suffix : "";
        fail_at(value.where, "\"{}\" ({}) of \"{}\" takes a buffer or an input, and {} is neither; {}", argument.name,
                argument.type.name, function_.name, value.toml(), suggest(name, names));
    }
    if (previous && plan_.resources[*resource].settings.role == Role::input) {
        fail_at(value.where, "the input \"{}\" has no .previous; make it a buffer with a file", name);
    }
    Reference& reference = argument.references.emplace_back(Reference{member, *resource, previous, on_host});
    // Few programs write `const cudaArray*`.
    if (member.kind == MemberKind::array && plan_.resources[*resource].settings.role == Role::input)
        reference.member.writable = false;
}

void Binder::bind_numbers(Argument& argument, std::span<const Member> members, Formulas numbers,
                          const Where& where) const {
    if (numbers.size() == 1) numbers.assign(members.size(), Formula(numbers[0]));
    if (numbers.size() != members.size()) {
        fail_at(where, "\"{}\" ({}) of \"{}\" takes {} numbers, but is given {}", argument.name, argument.type.name,
                function_.name, members.size(), numbers.size());
    }
    for (std::size_t i = 0; i < members.size(); ++i) {
        Formula& number = numbers[i];
        if (!is_float(members[i].scalar) && !number.reads(0, plan_.slot_count)) {
            const double constant = number({});
            const ScalarRange range = range_of(members[i].scalar);
            if (constant != std::floor(constant) || constant < range.lowest || constant > range.highest) {
                fail_at(where, "\"{}\" ({}) of \"{}\" cannot hold {}", argument.name, argument.type.name,
                        function_.name, constant);
            }
        }
        // Other fractions round up, as extents do; the pointer is in the element that it is over.
        if (!is_float(members[i].scalar) && number.reads(slot::mouse, 2)) number = Formula::combine(number, '_', 1);
        argument.fields.push_back({members[i], std::move(number)});
    }
}

}  // namespace easel::plugin
