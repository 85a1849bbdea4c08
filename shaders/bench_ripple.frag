#version 330 core

// The formula of assets/gallery/ripple.cu, for `easel bench` to compare with.
uniform vec2 size;
uniform float time, sources, spacing, wavelength, frequency, look;
out vec4 color;

const float turn = 6.28318531;

void main() {
    vec2 p = (gl_FragCoord.xy - 0.5 * size) * vec2(1.0, -1.0) / size.y;
    float k = turn / wavelength;
    float height = 0.0;
    vec2 slope = vec2(0.0);
    vec2 source = vec2(spacing, 0.0);
    vec2 onward = vec2(cos(turn / sources), sin(turn / sources));
    for (int i = 0; i < int(sources); ++i) {
        vec2 offset = p - source;
        source = vec2(source.x * onward.x - source.y * onward.y, source.x * onward.y + source.y * onward.x);
        float r = length(offset);
        float phase = k * r - turn * fract(frequency * time);
        float amplitude = inversesqrt(1.0 + k * r);
        height += amplitude * cos(phase);
        slope -= offset * (amplitude * sin(phase) / (r + 1e-3));
    }
    float facing = max(dot(normalize(vec3(-slope, 1.3)), normalize(vec3(-0.25, -0.36, 1.0))), 0.0);
    vec3 water = mix(vec3(0.04, 0.52, 0.6), vec3(0.01, 0.13, 0.3), smoothstep(-0.9, 1.3, p.x * 0.7 + p.y));
    vec3 lit = water * (0.95 + 0.75 * height) + vec3(0.25, 0.4, 0.42) * pow(facing, 24.0) +
               vec3(0.9, 0.75, 0.55) * pow(facing, 200.0);
    color = vec4(look == 1.0 ? vec3(0.5 + 0.5 * height) : lit, 1.0);
}
