#include "web/browser.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <stdexcept>

namespace pulo {
namespace {

/// Chromium reads commands from descriptor 3, and answers on 4.
[[noreturn]] void become_chromium(int commands, int answers, const std::filesystem::path& profile) {
    const std::array<int, 2> moved{fcntl(commands, F_DUPFD_CLOEXEC, 10), fcntl(answers, F_DUPFD_CLOEXEC, 10)};
    dup2(moved[0], 3);
    dup2(moved[1], 4);
    dup2(::open("/dev/null", O_WRONLY), STDERR_FILENO);
    std::vector<std::string> words{"chromium",
                                   "--headless",
                                   "--remote-debugging-pipe",
                                   "--disable-gpu",
                                   "--disable-quic",
                                   "--no-first-run",
                                   "--disable-background-networking",
                                   "--disable-component-update",
                                   "--disable-sync",
                                   "--disable-features=IsolateSandboxedIframes",
                                   "--user-data-dir=" + profile.string()};
    if (geteuid() == 0) words.emplace_back("--no-sandbox");
    std::vector<char*> arguments;
    arguments.reserve(words.size() + 1);
    for (std::string& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    for (const char* name : {"chromium", "chromium-browser"}) execvp(name, arguments.data());
    _exit(1);
}

}  // namespace

Browser::Browser() {
    std::string pattern = (std::filesystem::temp_directory_path() / "pulo-web-XXXXXX").string();
    folder_ = mkdtemp(pattern.data());
    std::array<int, 2> commands{};
    std::array<int, 2> answers{};
    if (pipe2(commands.data(), O_CLOEXEC) != 0 || pipe2(answers.data(), O_CLOEXEC) != 0)
        throw std::runtime_error("no pipes");
    process_ = fork();
    if (process_ == 0) become_chromium(commands[0], answers[1], folder_ / "profile");
    close(commands[0]);
    close(answers[1]);
    to_ = fdopen(commands[1], "w");
    from_ = fdopen(answers[0], "r");

    const Json tab = send("Target.createTarget", {{"url", "about:blank"}});
    session_ = send("Target.attachToTarget", {{"targetId", tab["targetId"]}, {"flatten", true}})["sessionId"];
    for (const char* domain : {"Page.enable", "Runtime.enable", "Network.enable"}) send(domain);
}

Browser::~Browser() {
    std::fclose(to_);  // which ends it
    waitpid(process_, nullptr, 0);
    std::fclose(from_);
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
}

Browser::Json Browser::receive() {
    std::string text;
    for (int c = 0; (c = std::fgetc(from_)) != 0; text += static_cast<char>(c)) {
        if (c == EOF) throw std::runtime_error("Chromium has ended, or is not installed");
    }
    Json message = Json::parse(text);
    const std::string event = message.value("method", "");
    if (event == "Page.loadEventFired") loaded_ = true;
    if (event == "Network.requestWillBeSent") requests.push_back(message["params"]["request"]["url"]);
    if (event == "Runtime.exceptionThrown") exceptions.push_back(message["params"].dump());
    return message;
}

Browser::Json Browser::send(const std::string& method, const Json& parameters) {
    Json command{{"id", ++last_id_}, {"method", method}, {"params", parameters}};
    if (!session_.empty()) command["sessionId"] = session_;
    const std::string text = command.dump();
    std::fwrite(text.c_str(), 1, text.size() + 1, to_);
    std::fflush(to_);
    Json answer = receive();
    while (answer.value("id", 0) != last_id_) answer = receive();
    if (answer.contains("error")) throw std::runtime_error(method + ": " + answer["error"].dump());
    return answer["result"];
}

Browser::Json Browser::evaluate(const std::string& script) {
    Json answer = send("Runtime.evaluate", {{"expression", script}, {"awaitPromise", true}, {"returnByValue", true}});
    if (answer.contains("exceptionDetails"))
        throw std::runtime_error(script + ": " + answer["exceptionDetails"].dump());
    return answer["result"]["value"];
}

void Browser::open(const std::filesystem::path& file) {
    loaded_ = false;
    send("Page.navigate", {{"url", "file://" + file.string()}});
    while (!loaded_) receive();
}

}  // namespace pulo
