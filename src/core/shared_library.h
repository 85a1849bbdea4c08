#pragma once

#include <dlfcn.h>
#include <link.h>

#include <string>

#include "core/fail.h"
#include "easel/detail/handle.h"

namespace easel {

/// A library opened at run time.
class SharedLibrary {
public:
    /// `flags` are dlopen's. Throws Error with the loader's reason.
    explicit SharedLibrary(const std::string& name, int flags = RTLD_NOW) : handle_(dlopen(name.c_str(), flags)) {
        if (handle_) return;
        // With RTLD_NOLOAD there may be none.
        const char* reason = dlerror();
        fail("{}", reason != nullptr ? reason : name + " is not loaded");
    }

    template <class T>
    [[nodiscard]] T* get(const std::string& symbol) const {
        T* found = reinterpret_cast<T*>(dlsym(handle_.get(), symbol.c_str()));
        if (found == nullptr) fail("a library lacks the symbol {}", symbol);
        return found;
    }

    /// Where it has been loaded.
    [[nodiscard]] std::byte* base() const {
        link_map* map = nullptr;
        dlinfo(handle_.get(), RTLD_DI_LINKMAP, static_cast<void*>(&map));
        return reinterpret_cast<std::byte*>(map->l_addr);
    }

private:
    detail::Handle<void*, dlclose> handle_;
};

}  // namespace easel
