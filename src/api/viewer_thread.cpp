#include "api/viewer_thread.h"

#include <imgui.h>

#include <algorithm>
#include <set>

#include "core/pipe.h"
#include "studio/studio.h"
#include "web/relay.h"
#include "web/service.h"

namespace easel::api {
namespace {

/// What the viewers of a process share. It is never destroyed, as they may outlive any static.
struct Everyone {
    std::mutex opening_window;
    bool started_glfw = false;
    std::mutex mutex;
    std::set<ViewerThread*> alive;
};

Everyone& everyone() {
    static Everyone& instance = *new Everyone;
    return instance;
}

}  // namespace

ViewerThread::ViewerThread(detail::ViewerSetup setup, std::function<void()> on_left)
    : setup_(std::move(setup)), on_left_(std::move(on_left)), session_(setup_.title, setup_.log, setup_.fps) {
    session_.add(std::exchange(setup_.source, nullptr));
    if (const std::lock_guard lock(everyone().opening_window); setup_.kind != ViewerKind::browser)
        program_has_glfw_window_ = gl::has_glfw_context();
    thread_ = std::thread(&ViewerThread::run, this);
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return has_opened_ || has_ended_; });
    if (!has_opened_) {
        thread_.join();
        std::rethrow_exception(failure_);
    }
    lock.unlock();

    // Handlers run last first, so this one is added after the drivers have added theirs.
    [[maybe_unused]] static const int registered = std::atexit(close_all_at_exit);
    const std::lock_guard listing(everyone().mutex);
    everyone().alive.insert(this);
}

ViewerThread::~ViewerThread() {
    {
        const std::lock_guard lock(everyone().mutex);
        everyone().alive.erase(this);
    }
    close();
}

void ViewerThread::close_all_at_exit() {
    const std::lock_guard lock(everyone().mutex);
    for (ViewerThread* viewer : everyone().alive) {
        // A child of `fork` has none of the threads.
        if (viewer->process_ != getpid() || viewer->thread_.get_id() == std::this_thread::get_id()) continue;
        viewer->close();
        viewer->session_.clear();
    }
}

std::unique_ptr<control::FrontEnd> ViewerThread::open_window() {
    if (!gl::has_display()) fail("cannot open a window: there is no display");
    // Both keep their state in globals, which two threads cannot share.
    const std::lock_guard lock(everyone().opening_window);
    const bool program_started_glfw = gl::is_glfw_started() && !everyone().started_glfw;
    if (program_started_glfw || program_has_glfw_window_ || ImGui::GetCurrentContext() != nullptr)
        fail("cannot open a window: this process has one already, or uses GLFW or Dear ImGui itself");
    auto window = std::make_unique<studio::Studio>(session_, setup_.commands, setup_.window);
    everyone().started_glfw = true;
    return window;
}

std::unique_ptr<control::FrontEnd> ViewerThread::open_front_end() {
    session_.refresh();
    if (setup_.relay) {
        const auto make_transport = [&](std::function<void()> notify) {
            return std::make_unique<web::RelayTransport>(*setup_.relay, std::move(notify));
        };
        return std::make_unique<web::Service>(session_, setup_.commands, make_transport, setup_.browser);
    }
    if (setup_.kind == ViewerKind::window) return open_window();
    if (setup_.kind == ViewerKind::automatic && gl::has_display()) {
        try {
            return open_window();
        } catch (const Error& error) {
            fmt::print(stderr, "note: {}. A browser takes its place\n", error.what());
        }
    }
    const web::Listener& listener =
        setup_.listener != nullptr ? *setup_.listener : own_listener_.emplace(setup_.browser);
    auto service = std::make_unique<web::Service>(session_, setup_.commands, listener, setup_.browser);
    address_ = listener.url(web::Role::steers);
    view_only_address_ = listener.url(web::Role::watches);
    if (own_listener_) fmt::print(stderr, "{}", listener.directions());
    return service;
}

void ViewerThread::run() {
    leave_signals_to_other_threads();
    try {
        const std::unique_ptr<control::FrontEnd> front_end = open_front_end();
        {
            const std::lock_guard lock(mutex_);
            has_opened_ = true;
        }
        changed_.notify_all();
        while (!is_leaving_ && front_end->update()) continue;
        front_end->finish();
        if (setup_.commands.finish) setup_.commands.finish();
    } catch (...) {
        fail_with(std::current_exception());
    }
    own_listener_.reset();
    {
        const std::lock_guard lock(mutex_);
        session_.lose_window();
        has_ended_ = true;
    }
    changed_.notify_all();
    on_left_();
}

void ViewerThread::add(const std::shared_ptr<source::Source>& source) {
    session_.add(source);
    if (const std::lock_guard lock(mutex_); has_ended_) source->lose_window();
}

void ViewerThread::fail_with(std::exception_ptr failure) {
    const std::lock_guard lock(mutex_);
    if (!failure_) failure_ = std::move(failure);
    is_leaving_ = true;
}

bool ViewerThread::wait_for(double seconds) {
    std::unique_lock lock(mutex_);
    if (seconds > 0)
        changed_.wait_for(lock, std::chrono::duration<double>(std::min(seconds, 1e9)), [&] { return has_ended_; });
    if (has_ended_ && failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
    return has_ended_;
}

void ViewerThread::close() noexcept {
    if (!thread_.joinable()) return;
    is_leaving_ = true;
    if (thread_.get_id() == std::this_thread::get_id()) return;
    session_.on_news();
    thread_.join();
}

}  // namespace easel::api
