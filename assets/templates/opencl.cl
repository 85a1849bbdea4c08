/* easel
[params]
rings = { default = 8, min = 1, max = 40, help = "Rings across the picture" }
*/

// One work item per pixel. Arguments are filled in by name: `time` is built in, `rings` is the parameter above, and
// `screen` is the picture. Save the file and the picture changes.
kernel void paint(write_only image2d_t screen, float time, float rings) {
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    const float2 size = convert_float2(get_image_dim(screen));
    const float radius = length(convert_float2(at) - size / 2) / size.y;
    const float level = 0.5f + 0.5f * cos(2 * M_PI_F * rings * radius - 3 * time);
    write_imagef(screen, at, (float4)(level * (float3)(1.0f, 0.6f, 0.2f), 1.0f));
}
