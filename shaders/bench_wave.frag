#version 330 core

// The formula of assets/gallery/wave.cu, for `easel bench` to compare with.
uniform vec2 size;
uniform float time, bands, speed;
uniform vec3 tint;
out vec4 color;

void main() {
    float row = size.y - 0.5 - gl_FragCoord.y;
    color = vec4(abs(sin(row * (3.14159265 * bands / size.x) + speed * time)) * tint, 1.0);
}
