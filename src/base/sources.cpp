#include "base/sources.hpp"

#include <algorithm>

#include "base/table.hpp"
#include "base/text.hpp"

namespace pulo {

FileId Sources::add(SourceFile file) {
    // Only an old Mac's files end their lines with a return alone. In others, one is a stray.
    const char line_end = file.text.find('\n') != std::string::npos ? '\n' : '\r';
    std::vector<std::uint32_t> line_starts{0};
    for (std::uint32_t at = 0; at < file.text.size(); ++at) {
        if (file.text[at] == line_end) line_starts.push_back(at + 1);
    }
    entries_.push_back({std::move(file), std::move(line_starts)});
    return static_cast<FileId>(entries_.size() - 1);
}

const SourceFile& Sources::operator[](FileId id) const { return entries_[index(id)].file; }

std::string_view Sources::text(Span span) const {
    return std::string_view((*this)[span.file].text).substr(span.begin, span.end - span.begin);
}

Location Sources::locate(Span span) const {
    if (span.file == FileId::none) return {};
    const auto& [file, starts] = entries_[index(span.file)];
    const auto next = std::upper_bound(starts.begin(), starts.end(), span.begin);
    const auto line = static_cast<std::size_t>(next - starts.begin());
    if (line <= file.origins.size() && file.origins[line - 1].file != FileId::none) {
        return locate(file.origins[line - 1]);
    }
    const std::size_t end = next == starts.end() ? file.text.size() : *next - 1;
    std::string_view text = std::string_view(file.text).substr(next[-1], end - next[-1]);
    const std::size_t column = count_characters(text.substr(0, span.begin - next[-1])) + 1;
    if (text.ends_with('\r')) text.remove_suffix(1);
    return {file.name, line, column, text};
}

}  // namespace pulo
