#version 330 core

uniform float point_size;
uniform bool opaque;
flat in vec4 tint;
out vec4 color;

void main() {
    // Cutting the corners off a smaller point could leave nothing of it.
    if (point_size > 2.0 && length(gl_PointCoord - 0.5) > 0.5) discard;
    color = vec4(tint.rgb, opaque ? 1.0 : tint.a);
}
