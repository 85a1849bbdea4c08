/* easel
description = "A volume, ray-marched in its own proportions."
camera = { distance = 5, yaw = 30, pitch = 20, fov = 36 }

[params]
show = { choices = ["length", "x", "y", "z", "w"], help = "The length of each element, or one of its channels" }
density = { default = 5, min = 0.1, max = 200, log = true, help = "How strongly the greatest value absorbs light" }
cutoff = { default = 0.1, min = 0, max = 0.99, help = "Values below this share of the range are clear" }
shells = { default = 0, min = 0, max = 16, help = "Gather the fog into this many surfaces of equal value" }
cut = { default = 0, min = 0, max = 1, help = "The share to slice away, from the last slice" }
steps = { default = 96, min = 8, max = 1024, log = true, help = "Samples along the volume's longest side" }
spacing = { default = [1.0, 1.0, 1.0], min = 0.001, help = "The proportions of a voxel" }

[inputs.data]

[buffers]
volume = { size = "data.size", filter = "linear", coordinates = "unit" }
bricks = { size = "volume.size / 4" }
limits = { size = [1] }

[[passes]]
kernel = "pick"
target = "volume"
when = ["show"]

[[passes]]
kernel = "measure_brick"
target = "bricks"
when = ["show"]
args = { voxels = "volume.size" }

[[passes]]
kernel = "measure_all"
target = "limits"
when = ["show"]
args = { n = "bricks.count" }

[[passes]]
kernel = "march"
args = { voxels = "volume.size", grid = "bricks.size" }
*/
#include "../gallery/volume.cu"
#include "element.h"

__device__ float pick(int at, const Number* data, int show) {
    const Number* element = data + static_cast<long long>(at) * channels;
    if (show > 0) return show <= channels ? static_cast<float>(element[show - 1]) : 0;
    float magnitude = 0;
    for (int channel = 0; channel < channels; ++channel)
        magnitude = hypotf(magnitude, static_cast<float>(element[channel]));
    return magnitude;
}
