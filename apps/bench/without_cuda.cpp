// What a build without the toolkit has in place of the files that need it.

#include "floors.h"
#include "groups.h"

namespace easel::bench {
namespace {

[[noreturn]] void refuse() { fail<Unavailable>("it needs CUDA, and this easel was built without the CUDA Toolkit"); }

}  // namespace

void measure_frames(Group& group) { group.require_gpu(); }
void measure_specialize(Group& group) { group.require_gpu(); }
void measure_calls(Group& group) { group.require_gpu(); }
void measure_rate_window(Group& group) { group.require_gpu(); }
void measure_rate_browser(Group& group) { group.require_gpu(); }
void measure_watch_window(Group& group) { group.require_gpu(); }
void measure_watch_browser(Group& group) { group.require_gpu(); }

Figure measure_memset_us(Extent /*size*/) { refuse(); }
Figure measure_download_us(Extent /*size*/) { refuse(); }
Measured measure_jacobi_loop_us() { refuse(); }
void make_cuda_context(int /*device*/) { refuse(); }
int multiprocessor_count() { refuse(); }
HostArray download_rows(const Picture& /*picture*/, int /*step*/) { refuse(); }
double device_bytes_in_use() { refuse(); }

}  // namespace easel::bench
