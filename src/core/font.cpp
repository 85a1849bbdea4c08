#include "core/font.h"

#include "core/embedded.h"

namespace easel {

std::span<const EmbeddedFile> font_files();

std::string_view font_file() { return font_files().empty() ? "" : font_files()[0].contents; }

}  // namespace easel
