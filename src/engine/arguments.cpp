#include "engine/arguments.h"

#include <algorithm>
#include <cstring>

#include "core/numbers.h"

namespace easel::engine {

Arguments::Arguments(const plugin::Plan& plan, const plugin::Step& step, const backend::Program& program)
    : plan_(&plan), step_(&step) {
    std::vector<std::size_t> sizes;
    for (const plugin::Argument& argument : step.arguments) {
        all_.push_back(&argument);
        sizes.push_back(argument.type.size_bytes);
    }
    if (!step.function.is_call && program.argument_sizes(step.entry).value_or(sizes) != sizes) {
        plugin::fail_at(step.function.where,
                        "the arguments of \"{}\" as compiled differ in number or size from its debug information; "
                        "a kernel cannot take references or a parameter pack",
                        step.function.name);
    }
    for (const auto& constant : step.constants) all_.push_back(&constant.second);
    static_assert(sizeof(Chunk) == plugin::numbers_offset);
    for (const plugin::Argument* argument : all_) {
        const std::size_t size_bytes =
            argument->pointee_bytes > 0 ? sizeof(Chunk) + argument->pointee_bytes : argument->type.size_bytes;
        pointers_.push_back(storage_.emplace_back(size_bytes / sizeof(Chunk) + 1).data());
    }
}

bool Arguments::is_swapped_out(const plugin::Reference& reference) const {
    return reference.previous && std::ranges::count(step_->swaps, reference.resource) > 0;
}

void Arguments::fill(const plugin::Argument& argument, std::byte* bytes, std::span<const double> slots,
                     const Stores& stores) const {
    for (const plugin::Field& field : argument.fields) field.store(slots, bytes + field.member.offset);
    for (const plugin::Reference& reference : argument.references) {
        const Sampling sampling = plan_->resources[reference.resource].settings.sampling;
        const std::uint64_t handle =
            reference.on_host
                ? reinterpret_cast<std::uintptr_t>(stores[reference.resource]->host_copy())
                : stores[reference.resource]->handle(reference.member.kind, is_swapped_out(reference), sampling);
        std::memcpy(bytes + reference.member.offset, &handle, sizeof handle);
    }
}

void Arguments::fill_for_host(const backend::Program& program, const plugin::Launch& shape) {
    for (std::size_t i = 0; i < step_->arguments.size(); ++i) {
        const plugin::Argument& argument = *all_[i];
        std::byte* const bytes = storage_[i][0].bytes.data();
        const auto store_pointer = [&](const void* pointer) {
            std::memcpy(bytes, static_cast<const void*>(&pointer), sizeof(void*));
        };
        if (argument.launch_part == plugin::LaunchPart::grid) std::memcpy(bytes, &shape.grid, sizeof shape.grid);
        if (argument.launch_part == plugin::LaunchPart::block) std::memcpy(bytes, &shape.block, sizeof shape.block);
        if (argument.launch_part == plugin::LaunchPart::stream) store_pointer(program.stream());
        if (argument.pointee_bytes > 0) store_pointer(&storage_[i][1]);
        if (argument.is_host_copy) std::memcpy(static_cast<void*>(&pointers_[i]), bytes, sizeof(void*));
    }
}

void Arguments::launch(backend::Program& program, const plugin::Launch& shape, std::span<const double> slots,
                       const Stores& stores) {
    for (const int resource : step_->swaps) stores[resource]->swap();
    for (std::size_t i = 0; i < all_.size(); ++i) fill(*all_[i], storage_[i][0].bytes.data(), slots, stores);
    if (step_->function.is_call) fill_for_host(program, shape);
    for (std::size_t i = 0; i < step_->constants.size(); ++i) {
        const auto& [index, constant] = step_->constants[i];
        program.set_constant(
            index, {static_cast<const std::byte*>(pointers_[step_->arguments.size() + i]), constant.type.size_bytes});
    }
    program.launch(*step_, shape, pointers_.data());
    for (const plugin::Argument* argument : all_) {
        for (const plugin::Reference& reference : argument->references) {
            if (reference.member.writable && reference.on_host) stores[reference.resource]->take_host_copy();
            if (reference.member.writable)
                stores[reference.resource]->note_write(reference.member.kind, is_swapped_out(reference));
        }
    }
}

}  // namespace easel::engine
