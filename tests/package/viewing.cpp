// Runs a gallery plugin, shows its screen, and saves what the viewer has as viewed.png.
#include <easel/io.h>
#include <easel/plugin.h>
#include <easel/viewer.h>

int main() {
    easel::Plugin gradient("gradient", {.backend = easel::Backend::cpu});
    gradient.step();
    easel::Viewer viewer("Viewing", {.kind = easel::ViewerKind::browser, .port = 0});
    viewer.show("gradient", gradient.view());
    easel::write_array("viewed.png", viewer.picture("gradient"));
}
