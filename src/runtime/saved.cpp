#include "runtime/saved.hpp"

#include <algorithm>
#include <charconv>
#include <set>

namespace pulo::runtime {
namespace {

constexpr std::string_view save_heading = "pulo save 1\n";

std::string check_line(std::string_view text) { return "check " + std::to_string(stable_hash(text)) + "\n"; }

std::string text_of(const std::vector<SavedVariable>& variables) {
    if (variables.empty()) return "";
    std::string text(save_heading);
    for (const SavedVariable& variable : variables) {
        text += variable.name;
        for (const std::uint16_t value : variable.values) text += ' ' + std::to_string(value);
        text += '\n';
    }
    return text + check_line(text);
}

/// Takes from the front of `text` all that is before the separator, and the separator.
std::string_view take_until(std::string_view& text, char separator) {
    const std::string_view taken = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(taken.size() + 1, text.size()));
    return taken;
}

std::optional<SavedVariable> parse_saved_line(std::string_view line) {
    SavedVariable variable{std::string(take_until(line, ' '))};
    while (!line.empty()) {
        const std::string_view word = take_until(line, ' ');
        const auto [end, error] =
            std::from_chars(word.data(), word.data() + word.size(), variable.values.emplace_back());
        if (error != std::errc() || end != word.data() + word.size()) return std::nullopt;
    }
    return variable;
}

}  // namespace

std::uint32_t stable_hash(std::string_view text) {
    std::uint32_t hash = 2166136261;
    for (const std::uint8_t byte : as_bytes(text)) hash = (hash ^ byte) * 16777619;
    return hash;
}

std::string write_saved(const vm::Machine& machine) {
    std::vector<SavedVariable> variables;
    for (const vm::Variable& variable : machine.program().variables) {
        if (!variable.saved) continue;
        variables.push_back({variable.name});
        for (std::size_t at = 0; at < variable.length; ++at)
            variables.back().values.push_back(machine.read(variable, at));
    }
    return text_of(variables);
}

std::string updated_save(std::string_view older, std::string_view newer) {
    std::vector<SavedVariable> variables = parse_saved(newer).value_or(std::vector<SavedVariable>());
    std::set<std::string> names;
    for (const SavedVariable& variable : variables) names.insert(variable.name);
    for (SavedVariable& variable : parse_saved(older).value_or(std::vector<SavedVariable>())) {
        if (!names.contains(variable.name)) variables.push_back(std::move(variable));
    }
    return text_of(variables);
}

std::optional<std::vector<SavedVariable>> parse_saved(std::string_view text) {
    const std::size_t last_break = text.rfind("\ncheck ");
    if (!text.starts_with(save_heading) || last_break == std::string_view::npos) return std::nullopt;
    std::string_view lines = text.substr(0, last_break + 1);
    if (text.substr(lines.size()) != check_line(lines)) return std::nullopt;

    lines.remove_prefix(save_heading.size());
    std::vector<SavedVariable> variables;
    while (!lines.empty()) {
        std::optional<SavedVariable> variable = parse_saved_line(take_until(lines, '\n'));
        if (!variable) return std::nullopt;
        variables.push_back(std::move(*variable));
    }
    return variables;
}

void load_saved(vm::Machine& machine, std::string_view text) {
    for (const SavedVariable& saved : parse_saved(text).value_or(std::vector<SavedVariable>())) {
        const vm::Variable* variable = machine.program().find_variable(saved.name);
        if (variable == nullptr || !variable->saved) continue;
        const std::size_t count = std::min<std::size_t>(variable->length, saved.values.size());
        for (std::size_t at = 0; at < count; ++at) machine.write(*variable, at, saved.values[at]);
    }
}

}  // namespace pulo::runtime
