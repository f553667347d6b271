#include "job.hpp"

namespace pulo::cli {

Source source_of(const Arguments& arguments) {
    return {.path = arguments.game,
            .allowed_folders = arguments.allowed,
            .adventure = arguments.adventure,
            .atom_directions = arguments.atom_directions};
}

Look look_named(const std::string& name) {
    if (name == "zx") return Look::zx;
    return name == "gb" ? Look::gb : Look::full;
}

std::string shell_quoted(const std::string& path) {
    if (path.find_first_of(" \t'\"\\$&|;<>()*?[]#~!`{}") == std::string::npos) return path;
    std::string quoted = "'";
    for (const char c : path) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
    return quoted + "'";
}

Source Job::source() {
    Source source = source_of(arguments_);
    source.on_read = [this](const std::string& path) { outputs_.protect(path); };
    return source;
}

GameOptions Job::game_options() const {
    GameOptions options{.look = look_named(arguments_.look),
                        .unattended = arguments_.unattended,
                        .traced = arguments_.trace,
                        .conditions = arguments_.expected};
    if (arguments_.seed) options.seed = static_cast<std::uint16_t>(*arguments_.seed);
    return options;
}

std::optional<Replay> Job::load_keys() const {
    return arguments_.keys.empty() ? Replay() : reported(Replay::load(arguments_.keys));
}

Exit Job::blame(const std::string& messages) const {
    const bool is_condition =
        messages.find("<condition>:") != std::string::npos && Game::compile(source_of(arguments_));
    return is_condition ? Exit::wrong_command_line : Exit::fault;
}

}  // namespace pulo::cli
