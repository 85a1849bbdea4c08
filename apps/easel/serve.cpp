#include "commands.h"
#include "control/preset.h"
#include "supervisor.h"
#include "web/service.h"

namespace easel::app {

int serve(const CommandLine& command) {
    const control::Options& options = command.options;
    const web::Listener listener(command.serve);
    return run_interactively(options, [&](engine::FaultPolicy faults, control::Handover* handover) {
        web::Opening opening = web::open_plugin(options, handover);
        catch_requests_to_leave();
        fmt::print(stderr, "running on {}\n", opening.launch.opened.device->name());
        // Before the service captures standard output, so that the token stays out of the page's log.
        if (opening.fault.empty()) fmt::print("{}", listener.directions());
        web::Service service(listener, std::move(opening),
                             {options, command.serve.quality, std::move(faults), handover});
        while (!asked_to_leave()) service.update();
        const control::Session& session = service.session();
        if (!options.save_preset.empty() && session.plan() != nullptr)
            control::save_preset(options.save_preset, *session.plan(), session.controls().input);
    });
}

}  // namespace easel::app
