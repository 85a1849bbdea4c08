#pragma once

#include "studio/ui.h"

namespace easel::studio {

/// Back, Open and Recent, at the end of the title's line, for a program that can open other plugins.
class FileButtons {
public:
    [[nodiscard]] static float width(const Ui& ui);
    void draw(const Ui& ui);

private:
    struct Recent {
        std::filesystem::path file;
        bool exists = false;
    };

    void draw_recent(const Ui& ui);

    std::vector<Recent> recent_;  ///< As of when the list was opened.
};

/// What the Open button and its key do.
void choose_file_to_open(const Ui& ui);

}  // namespace easel::studio
