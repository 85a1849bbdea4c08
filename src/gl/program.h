#pragma once

#include <string_view>

#include "easel/detail/handle.h"

namespace easel::gl {

void delete_program(unsigned name);

/// A linked GLSL program.
class Program {
public:
    /// Builds shaders/NAME.vert and shaders/NAME.frag. Throws Error with the driver's log.
    explicit Program(std::string_view name);

    [[nodiscard]] unsigned name() const { return name_.get(); }

private:
    detail::Handle<unsigned, delete_program> name_;
};

}  // namespace easel::gl
