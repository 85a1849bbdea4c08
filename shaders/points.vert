#version 330 core

uniform mat4 to_eye;
uniform mat4 projection;
uniform float point_size;
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 color;
flat out vec4 tint;

void main() {
    bool finite = !any(isnan(position)) && !any(isinf(position));
    gl_Position = finite ? projection * (to_eye * vec4(position, 1.0)) : vec4(2.0, 2.0, 2.0, 1.0);
    gl_PointSize = max(point_size, 1.0);
    tint = color;
}
