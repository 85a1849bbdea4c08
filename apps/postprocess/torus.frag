#version 330 core

in vec3 world_normal;
out vec4 color;

// Lambert's diffuse term, and a Blinn-Phong highlight for a distant eye on the z axis.
void main() {
    vec3 normal = normalize(world_normal);
    vec3 light = normalize(vec3(0.4, 0.7, 0.6));
    float diffuse = max(dot(normal, light), 0.0);
    float highlight = pow(max(dot(normal, normalize(light + vec3(0.0, 0.0, 1.0))), 0.0), 60.0);
    color = vec4(vec3(1.0, 0.55, 0.2) * (0.25 + 0.75 * diffuse) + 0.6 * highlight, 1.0);
}
