// The midpoint rule for the area under 4 / (1 + x * x) from 0 to 1, which is pi.
kernel void strips(global float* sums, local float* scratch, float width) {
    const size_t item = get_local_id(0);
    const float x = (get_global_id(0) + 0.5f) * width;
    scratch[item] = width * 4 / (1 + x * x);
    for (size_t stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < stride) scratch[item] += scratch[item + stride];
    }
    if (item == 0) sums[get_group_id(0)] = scratch[0];
}

kernel void total(global const float* sums, int count, global float* result) {
    float sum = 0;
    for (int i = 0; i < count; ++i) sum += sums[i];
    *result = sum;
}
