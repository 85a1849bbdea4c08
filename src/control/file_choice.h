#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace easel::control {

/// A file for the user to choose, and what to do with it.
struct FileRequest {
    enum class Purpose : std::uint8_t { open, save };

    std::string title;
    Purpose purpose = Purpose::open;
    /// Of the files to list, in lower case with the dot; none for all. A name to save to that has none of them gets the
    /// first.
    std::vector<std::string> extensions;
    /// The name that is offered at first.
    std::string name;
    /// Gets an absolute path, and returns what to tell the user. If it throws, the user sees why and may choose again.
    std::function<std::string(const std::filesystem::path&)> act;
};

/// What can be opened as a plugin or as data.
[[nodiscard]] std::vector<std::string> openable_extensions();

/// A choice that is under way: the folder that is listed, and what a name leads to. Nothing here throws: whatever goes
/// wrong is in `objection`.
class FileChoice {
public:
    struct Entry {
        std::string name;
        bool is_folder = false;
        std::size_t size_bytes = 0;
    };

    /// Starts in `folder`, or in the working folder if that cannot be listed.
    FileChoice(FileRequest request, const std::filesystem::path& folder);

    [[nodiscard]] const FileRequest& request() const { return request_; }
    [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
    /// Folders first, each kind by name.
    [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
    /// Why the last step failed; empty if it did not.
    [[nodiscard]] const std::string& objection() const { return objection_; }

    /// Whether hidden files, and those with other extensions, are listed too.
    [[nodiscard]] bool lists_all() const { return lists_all_; }
    void list_all(bool all);

    enum class Step : std::uint8_t {
        refused,
        entered_folder,
        asks,  ///< `to_replace` exists, and `replace` or `keep` must follow.
        chosen,
    };
    /// Takes a name in the folder, a path from there, an absolute path, or one that starts with `~/`.
    Step submit(const std::string& text);
    /// Empty unless it asks.
    [[nodiscard]] const std::filesystem::path& to_replace() const { return to_replace_; }
    void replace();
    void keep() { to_replace_.clear(); }

    /// If a file has been chosen, does what the request says. Returns what to tell the user, if that worked.
    [[nodiscard]] std::optional<std::string> carry_out();

private:
    bool enter(const std::filesystem::path& folder);
    [[nodiscard]] bool has_extension(const std::filesystem::path& file) const;
    Step choose_to_save(std::filesystem::path file);

    FileRequest request_;
    std::filesystem::path folder_;
    std::vector<Entry> entries_;
    std::string objection_;
    std::filesystem::path to_replace_;
    std::filesystem::path chosen_;
    bool lists_all_ = false;
};

}  // namespace easel::control
