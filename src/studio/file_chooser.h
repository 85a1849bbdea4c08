#pragma once

#include "control/file_choice.h"
#include "studio/ui.h"

namespace easel::studio {

/// A dialog that chooses a file to open, or a name to save to. Any part of the panel opens it, by setting
/// `Requests::choose_file`. It starts in the folder where it was last.
class FileChooser {
public:
    void draw(const Ui& ui);
    /// Once the frame has been drawn: does what the request says, if a file was chosen, and returns what to tell the
    /// user. If that fails, the dialog stays, and says why.
    [[nodiscard]] std::optional<std::string> carry_out();

    [[nodiscard]] bool is_open() const { return choice_.has_value(); }
    /// Leaves the question about replacing a file, or else the dialog.
    void cancel();

private:
    [[nodiscard]] bool saves() const { return choice_->request().purpose == control::FileRequest::Purpose::save; }
    void set_name(std::string_view name);
    void submit(const std::string& text);
    void draw_folder(const Ui& ui);
    void draw_entries(const Ui& ui);
    void draw_name(const Ui& ui);
    void draw_question(const Ui& ui);

    std::optional<control::FileChoice> choice_;
    std::filesystem::path folder_ = ".";
    std::array<char, 4096> name_{};
    std::string selected_;
    bool wants_focus_ = false;
    bool is_new_folder_ = false;
    float footer_height_ = 0;
};

}  // namespace easel::studio
