#include "control/session.h"

#include "engine/gallery.h"
#include "flags.h"
#include "gl/framebuffer.h"
#include "present/presenter.h"
#include "usage.h"

namespace easel::control {
namespace {

class Switching : public testing::TestWithParam<backend::Kind> {};

TEST_P(Switching, ThroughTheGalleryTwoHundredTimesLeaksNothing) {
    if (GetParam() == backend::Kind::cuda) {
        EASEL_NEEDS_GPU();
    }
    const tests::CheckedContext context;
    constexpr Extent size{32, 32};
    const gl::Framebuffer target(size);
    Session session("", std::make_shared<Log>(), 60);
    std::vector<engine::GalleryItem> items = engine::gallery();
    // On the CPU the heavier demos take seconds a frame.
    if (GetParam() == backend::Kind::cpu)
        std::erase_if(items, [](const auto& item) {
            return item.name != "wave" && item.name != "gradient" && item.name != "heat";
        });

    const auto visit = [&](std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) {
            const app::Flags flags{.plugin = items[i % items.size()].name, .backend = GetParam()};
            const plugin::Language language = app::language_guess(items[i % items.size()].file);
            const app::SharedPlugin opened =
                app::open_plugin(app::for_language(flags, language), plugin::ScreenStorage::display);
            opened->edit([](source::Controls& controls) { controls.last_frame = 0; });
            session.clear();
            session.add(opened);
            session.refresh();
            present::Presenter presenter(present::Path::automatic, session.status().cuda_device);
            session.set_window(size);
            if (!session.take_picture({[&](const Picture& picture) { presenter.accept(picture); }}, 60000))
                throw Error("no picture came");
            presenter.draw({0, 0, size.width, size.height});
        }
        return tests::Usage::now(GetParam() == backend::Kind::cuda);
    };
    // The first rounds compile, and fill the drivers' pools.
    const tests::Usage before = visit(3 * items.size());
    tests::Usage after = visit((200 + items.size() - 1) / items.size() * items.size());
    // The live session's helper threads and the GL driver's pools come and go by megabytes. A leak only grows.
    for (int round = 0; round < 4; ++round)
        after.host_bytes = std::min(after.host_bytes, visit(items.size()).host_bytes);
    after.expect_no_growth_since(before, "200 switches");
}

INSTANTIATE_TEST_SUITE_P(Cpu, Switching, testing::Values(backend::Kind::cpu));
INSTANTIATE_TEST_SUITE_P(Gpu, Switching, testing::Values(backend::Kind::cuda));

}  // namespace
}  // namespace easel::control
