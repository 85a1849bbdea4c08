#version 330 core

uniform bool opaque;
in vec4 tint;
in vec3 normal;
in float missing;
out vec4 color;

// Lambert's law, with the light over the viewer's left shoulder, so that whatever is turned to the camera is lit.
const vec3 to_light = vec3(-1.0, 2.0, 2.0) / 3.0;
const float ambient = 0.4;

void main() {
    if (missing > 0.0) discard;
    float facing = dot(gl_FrontFacing ? normal : -normal, to_light) / max(length(normal), 1e-20);
    color = vec4(tint.rgb * mix(ambient, 1.0, max(facing, 0.0)), opaque ? 1.0 : tint.a);
}
