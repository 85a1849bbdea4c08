#include "scene.h"

#include <GL/glcorearb.h>

#include <array>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <numbers>
#include <vector>

#include "core/embedded.h"

namespace easel {
std::span<const EmbeddedFile> scene_files();
}

namespace {

struct Vertex {
    glm::vec3 position;
    glm::vec3 normal;
};

std::vector<Vertex> torus() {
    constexpr int steps = 64;
    const auto vertex = [](int around_ring, int around_tube) {
        const float u = 2 * std::numbers::pi_v<float> * around_ring / steps;
        const float v = 2 * std::numbers::pi_v<float> * around_tube / steps;
        const glm::vec3 centre(std::cos(u), std::sin(u), 0);
        const glm::vec3 normal = std::cos(v) * centre + glm::vec3(0, 0, std::sin(v));
        return Vertex{centre + 0.4f * normal, normal};
    };
    std::vector<Vertex> triangles;
    for (int i = 0; i < steps; ++i) {
        for (int j = 0; j < steps; ++j) {
            triangles.insert(triangles.end(), {vertex(i, j), vertex(i + 1, j), vertex(i + 1, j + 1), vertex(i, j),
                                               vertex(i + 1, j + 1), vertex(i, j + 1)});
        }
    }
    return triangles;
}

unsigned link_program() {
    const unsigned program = glCreateProgram();
    for (const auto& [name, source] : easel::scene_files()) {
        const unsigned shader = glCreateShader(name.ends_with(".vert") ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
        const char* text = source.data();
        const auto length = static_cast<int>(source.size());
        glShaderSource(shader, 1, &text, &length);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    int linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked == GL_TRUE) return program;
    std::array<char, 1024> log{};
    glGetProgramInfoLog(program, log.size(), nullptr, log.data());
    throw easel::Error(std::string("the torus's shaders do not build: ") + log.data());
}

}  // namespace

Scene::Scene(easel::Extent size) : size_(size), program_(link_program()) {
    glGenTextures(1, &texture_);
    glBindTexture(GL_TEXTURE_2D, texture_);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size.width, size.height, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);

    unsigned depth = 0;
    glGenRenderbuffers(1, &depth);
    glBindRenderbuffer(GL_RENDERBUFFER, depth);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT24, size.width, size.height);
    glGenFramebuffers(1, &framebuffer_);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture_, 0);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depth);

    const std::vector<Vertex> vertices = torus();
    vertex_count_ = static_cast<int>(vertices.size());
    unsigned buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, vertices.size() * sizeof(Vertex), vertices.data(), GL_STATIC_DRAW);
    glGenVertexArrays(1, &vertex_array_);
    glBindVertexArray(vertex_array_);
    for (const unsigned attribute : {0, 1}) {
        glEnableVertexAttribArray(attribute);
        glVertexAttribPointer(attribute, 3, GL_FLOAT, GL_FALSE, sizeof(Vertex),
                              reinterpret_cast<void*>(attribute * sizeof(glm::vec3)));
    }
}

void Scene::draw(float time_s) const {
    const glm::mat4 model = glm::rotate(glm::mat4(1), time_s, glm::vec3(1, 0.6f, 0));
    const float aspect = static_cast<float>(size_.width) / static_cast<float>(size_.height);
    const glm::mat4 camera = glm::perspective(glm::radians(40.0f), aspect, 1.0f, 10.0f) *
                             glm::lookAt(glm::vec3(0, 0, 4.6f), glm::vec3(0), glm::vec3(0, 1, 0));
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    glViewport(0, 0, size_.width, size_.height);
    glEnable(GL_DEPTH_TEST);
    glClearColor(0.8f, 0.8f, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glUseProgram(program_);
    glUniformMatrix4fv(glGetUniformLocation(program_, "model"), 1, GL_FALSE, &model[0][0]);
    glUniformMatrix4fv(glGetUniformLocation(program_, "camera"), 1, GL_FALSE, &camera[0][0]);
    glBindVertexArray(vertex_array_);
    glDrawArrays(GL_TRIANGLES, 0, vertex_count_);
}
