#include "core/sampling.h"

namespace easel {

std::vector<double> sample_picture(const void* data, const Layout& layout, const Lattice& lattice) {
    std::vector<double> values(lattice.count());
    for (std::size_t index = 0; index < values.size(); ++index)
        values[index] = lattice_value(data, layout, lattice, index);
    return values;
}

}  // namespace easel
