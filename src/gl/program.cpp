#include "gl/program.h"

#include <glad/gl.h>

#include <array>

#include "core/embedded.h"

namespace easel {
std::span<const EmbeddedFile> shader_files();
}

namespace easel::gl {
namespace {

void delete_shader(unsigned name) { glDeleteShader(name); }

void attach(unsigned program, GLenum stage, const std::string& file) {
    const detail::Handle<unsigned, delete_shader> shader(glCreateShader(stage));
    const std::string source(contents_of(shader_files(), file));
    const char* text = source.c_str();
    glShaderSource(shader.get(), 1, &text, nullptr);
    glCompileShader(shader.get());
    GLint compiled = GL_FALSE;
    glGetShaderiv(shader.get(), GL_COMPILE_STATUS, &compiled);
    if (compiled == GL_FALSE) {
        std::array<char, 4096> log{};
        glGetShaderInfoLog(shader.get(), log.size(), nullptr, log.data());
        fail("{}: {}", file, log.data());
    }
    glAttachShader(program, shader.get());
}

}  // namespace

void delete_program(unsigned name) { glDeleteProgram(name); }

Program::Program(std::string_view name) : name_(glCreateProgram()) {
    attach(name_.get(), GL_VERTEX_SHADER, fmt::format("shaders/{}.vert", name));
    attach(name_.get(), GL_FRAGMENT_SHADER, fmt::format("shaders/{}.frag", name));
    glLinkProgram(name_.get());
    GLint linked = GL_FALSE;
    glGetProgramiv(name_.get(), GL_LINK_STATUS, &linked);
    if (linked == GL_FALSE) {
        std::array<char, 4096> log{};
        glGetProgramInfoLog(name_.get(), log.size(), nullptr, log.data());
        fail("linking the {} shaders: {}", name, log.data());
    }
}

}  // namespace easel::gl
