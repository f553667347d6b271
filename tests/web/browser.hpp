#pragma once

#include <sys/types.h>

#include <cstdio>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace pulo {

/// A headless Chromium with one tab, driven through its DevTools protocol.
class Browser {
public:
    using Json = nlohmann::json;

    Browser();
    Browser(const Browser&) = delete;
    Browser& operator=(const Browser&) = delete;
    ~Browser();

    Json send(const std::string& method, const Json& parameters = Json::object());
    /// The value of a script, or of its promise.
    Json evaluate(const std::string& script);
    /// Returns once the page has loaded.
    void open(const std::filesystem::path& file);

    /// A scratch folder that lasts as long as the browser.
    const std::filesystem::path& folder() const { return folder_; }

    std::vector<std::string> requests;    ///< every address that a page asked for
    std::vector<std::string> exceptions;  ///< that no script caught

private:
    Json receive();

    std::filesystem::path folder_;
    pid_t process_ = 0;
    std::FILE* to_ = nullptr;
    std::FILE* from_ = nullptr;
    std::string session_;
    int last_id_ = 0;
    bool loaded_ = false;
};

}  // namespace pulo
