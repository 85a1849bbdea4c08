#include "commands.h"
#include "supervisor.h"
#include "workspace.h"

namespace easel::app {

int serve(const CommandLine& command) {
    const web::Listener listener(command.serve);
    return run_interactively(command.options, [&](FaultPolicy faults, RecoveryState* recovery) {
        // The value under the pointer is what the code returned, so the screen is never narrowed to bytes.
        Workspace workspace(command.options, plugin::ScreenStorage::exact, std::move(faults), recovery, true);
        fmt::print(stderr, "running on {}\n", workspace.plugin().device().name());
        catch_requests_to_leave();
        if (workspace.follows_fault()) {
            // Nothing is launched, but a save must bring the plugin back even before a browser is.
            workspace.plugin().set_window({recovery->window()[2], recovery->window()[3]});
        } else {
            // Before standard output goes through the log, so that the token stays out of the page.
            fmt::print("{}", listener.directions());
        }
        web::ServeOptions options = command.serve;
        if (recovery != nullptr) options.upload_folder = recovery->folder() / "uploads";
        workspace.show({.kind = ViewerKind::browser, .browser = options, .listener = &listener});
    });
}

}  // namespace easel::app
