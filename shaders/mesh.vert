#version 330 core

uniform mat4 to_eye;
uniform mat4 projection;
uniform ivec2 grid;
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 color;
// The same buffer, one element or one row away. Beyond an edge of the grid these hold anything.
layout(location = 2) in vec3 left;
layout(location = 3) in vec3 right;
layout(location = 4) in vec3 above;
layout(location = 5) in vec3 below;
out vec4 tint;
out vec3 normal;
out float missing;

bool is_finite(vec3 point) { return !any(isnan(point)) && !any(isinf(point)); }

vec3 neighbour(vec3 point, bool inside) { return inside && is_finite(point) ? point : position; }

void main() {
    ivec2 at = ivec2(gl_VertexID % grid.x, gl_VertexID / grid.x);
    vec3 along = neighbour(right, at.x + 1 < grid.x) - neighbour(left, at.x > 0);
    vec3 across = neighbour(below, at.y + 1 < grid.y) - neighbour(above, at.y > 0);
    vec3 area = cross(along, across);
    bool finite = is_finite(position);
    normal = finite && length(area) > 0.0 ? mat3(to_eye) * normalize(area) : vec3(0.0);
    missing = finite ? 0.0 : 1.0;
    tint = color;
    gl_Position = projection * (to_eye * vec4(finite ? position : vec3(0.0), 1.0));
}
