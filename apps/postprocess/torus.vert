#version 330 core

uniform mat4 model;
uniform mat4 camera;
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
out vec3 world_normal;

void main() {
    world_normal = mat3(model) * normal;
    gl_Position = camera * model * vec4(position, 1.0);
}
