#include "web/page.h"

#include "core/embedded.h"
#include "core/text.h"

namespace easel {
std::span<const EmbeddedFile> page_files();
}

namespace easel::web {

std::string page_html(const std::string& link, const std::string& nonce) {
    const auto file = [](const std::string& name) { return contents_of(page_files(), "assets/web/" + name); };
    std::string script;
    for (const char* name :
         {"elements.js", link.c_str(), "controls.js", "drawing.js", "decoder.js", "gestures.js", "picture.js",
          "plots.js", "files.js", "inspector.js", "profile.js", "gallery.js", "problems.js", "panel.js"})
        script += file(name);
    const std::string html = replace_all(file("page.html"), "{nonce}", nonce);
    return replace_all(replace_all(html, "/*{style}*/", file("page.css")), "/*{script}*/", script);
}

}  // namespace easel::web
