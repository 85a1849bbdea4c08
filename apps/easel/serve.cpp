#include "commands.h"
#include "control/preset.h"
#include "supervisor.h"
#include "web/service.h"

namespace easel::app {

int serve(const CommandLine& command) {
    const control::Options& options = command.options;
    const web::Listener listener(command.serve);
    return run_interactively(options, [&](engine::FaultPolicy faults, control::Handover* handover) {
        const std::string fault = handover != nullptr ? handover->fault() : "";
        control::Launch launch =
            fault.empty() ? control::prepare_or_wait(options, web::storage) : handover->resume(options, web::storage);
        catch_requests_to_leave();
        fmt::print(stderr, "running on {}\n", launch.opened.device->name());
        // Before the service captures standard output, so that the token stays out of the page's log.
        if (fault.empty()) fmt::print("{}", listener.directions());
        web::Service service(listener, std::move(launch), fault,
                             {options, command.serve.quality, std::move(faults), handover});
        while (!asked_to_leave()) service.update();
        const control::Session& session = service.session();
        if (!options.save_preset.empty() && session.plan() != nullptr)
            control::save_preset(options.save_preset, *session.plan(), session.controls().input);
    });
}

}  // namespace easel::app
