#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace pulo {

enum class FileId : std::uint32_t { none = 0xFFFFFFFF };

/// A stretch of a file's bytes.
struct Span {
    FileId file = FileId::none;
    std::uint32_t begin = 0;
    std::uint32_t end = 0;

    /// From the start of this span to the end of `last`.
    Span to(Span last) const { return {file, begin, last.end}; }
};

struct SourceFile {
    std::string path;  ///< as `Files` knows it
    std::string name;  ///< as messages show it
    std::string text;  ///< empty for a picture or other file that has no lines
    /// For text that Pulo wrote from another file: where each of its lines came from.
    std::vector<Span> origins;
};

/// A place as people count it: from 1, and columns in characters.
struct Location {
    std::string_view file;
    std::size_t line = 1;
    std::size_t column = 1;
    std::string_view line_text;
};

/// Every file that a message may point into. References to the files stay valid.
class Sources {
public:
    FileId add(SourceFile file);
    const SourceFile& operator[](FileId id) const;
    std::string_view text(Span span) const;

    /// Where the span starts. In written text, where that line came from.
    Location locate(Span span) const;

private:
    struct Entry {
        SourceFile file;
        std::vector<std::uint32_t> line_starts;
    };
    std::deque<Entry> entries_;
};

}  // namespace pulo
