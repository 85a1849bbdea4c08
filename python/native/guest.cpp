#include "guest.h"

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <vector>

#include "easel/error.h"

namespace easel::python {
namespace {

/// It is never destroyed, as the library may let go of an object while the process exits.
struct Process {
    std::mutex mutex;
    std::vector<PyObject*> unshared;
    std::atomic<bool> is_forked = false;
};

Process& process() {
    static Process& instance = *new Process;
    return instance;
}

}  // namespace

std::shared_ptr<const void> share(nb::object object) {
    return {object.release().ptr(), [](PyObject* shared) {
                const std::lock_guard lock(process().mutex);
                process().unshared.push_back(shared);
            }};
}

GilRelease::~GilRelease() {
    try {
        PyEval_RestoreThread(state_);
    } catch (...) {
        // An interpreter that is exiting ends a daemon thread here by unwinding it, which would abort the process.
        while (true) pause();
    }
    std::vector<PyObject*> objects;
    {
        const std::lock_guard lock(process().mutex);
        objects.swap(process().unshared);
    }
    for (PyObject* object : objects) nb::handle(object).dec_ref();
}

void note_use() {
    [[maybe_unused]] static const int registered = pthread_atfork(nullptr, nullptr, [] { process().is_forked = true; });
}

bool is_forked_from_user() { return process().is_forked; }

void require_own_process() {
    if (!is_forked_from_user()) return;
    throw Error(
        "this process was forked from one that uses Easel, and has none of its threads. Use Easel in that process, or "
        "start this one with multiprocessing's \"spawn\"; for a DataLoader, set num_workers=0");
}

}  // namespace easel::python
