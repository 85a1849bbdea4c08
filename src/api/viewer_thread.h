#pragma once

#include <unistd.h>

#include <atomic>
#include <condition_variable>
#include <thread>

#include "api/viewer_setup.h"

namespace easel::api {

/// Runs a front end over a session, on a thread of its own, until the user leaves. If the process exits first, it is
/// closed then, before the drivers that it uses are.
class ViewerThread {
public:
    /// Returns once the window is open or the page is served, and throws Error if it cannot be. `on_left` is called on
    /// that thread at the end.
    ViewerThread(detail::ViewerSetup setup, std::function<void()> on_left);
    ViewerThread(const ViewerThread&) = delete;
    ViewerThread& operator=(const ViewerThread&) = delete;
    ~ViewerThread();

    /// Any thread may call these three.
    void add(const std::shared_ptr<source::Source>& source);
    void remove(const std::shared_ptr<source::Source>& source) { session_.remove(source); }
    [[nodiscard]] control::Log& log() const { return session_.log(); }
    [[nodiscard]] const std::string& address() const { return address_; }
    [[nodiscard]] const std::string& view_only_address() const { return view_only_address_; }

    /// Returns whether the front end has ended within that time. Throws, once, whatever ended it.
    bool wait_for(double seconds);
    /// Ends the front end, and waits until it has.
    void close() noexcept;
    /// The same from its own thread, with an exception for `wait_for`.
    void fail_with(std::exception_ptr failure);

private:
    static void close_all_at_exit();
    [[nodiscard]] std::unique_ptr<control::FrontEnd> open_window();
    [[nodiscard]] std::unique_ptr<control::FrontEnd> open_front_end();
    void run();

    detail::ViewerSetup setup_;
    std::function<void()> on_left_;
    control::Session session_;
    std::optional<web::Listener> own_listener_;
    std::string address_;
    std::string view_only_address_;
    pid_t process_ = getpid();
    std::atomic<bool> is_leaving_ = false;
    bool program_has_glfw_window_ = false;

    std::mutex mutex_;
    std::condition_variable changed_;
    bool has_opened_ = false;
    bool has_ended_ = false;
    std::exception_ptr failure_;
    std::thread thread_;
};

}  // namespace easel::api
