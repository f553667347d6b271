#pragma once

#include <map>
#include <optional>
#include <string>

#include "assets/sheet.hpp"
#include "base/diagnostics.hpp"
#include "base/files.hpp"

namespace pulo::assets {

/// A game's files as the packers reach them. It reads each picture once, and reports what it cannot read.
class Gallery {
public:
    Gallery(Files& files, Sources& sources, Diagnostics& diagnostics)
        : files_(files), sources_(sources), diagnostics_(diagnostics) {}

    Sources& sources() { return sources_; }
    Diagnostics& diagnostics() { return diagnostics_; }

    /// Where `path` leads when it is written at `span`.
    std::string resolve(Span span, const std::string& path) const;

    /// A text file, which joins the sources.
    std::optional<FileId> text_file(const std::string& path, Span wanted_at);

    /// A PNG or Aseprite file with the pictures for single machines that lie beside it, or null. Pixels of the `key`
    /// colour are invisible.
    const Sheet* sheet(const std::string& path, Span wanted_at, std::optional<Colour> key = std::nullopt);
    /// The same, where an opaque picture loses a colour that commonly stands for "transparent".
    const Sheet* sheet_without_usual_key(const std::string& path, Span wanted_at);

private:
    Result<std::string> read(const std::string& path);
    void report_unreadable(const std::string& path, const std::string& reason, Span wanted_at);
    std::optional<Sheet> load(const std::string& path, Span wanted_at);
    std::optional<Sheet> decode(const std::string& path, std::string_view bytes, Span wanted_at);
    std::optional<Drawing> load_for(Target target, const Drawing& common);

    Files& files_;
    Sources& sources_;
    Diagnostics& diagnostics_;
    std::map<std::pair<std::string, std::optional<Colour>>, std::optional<Sheet>> sheets_;
    std::map<const Sheet*, const Sheet*> without_usual_key_;
    std::int64_t pixels_held_ = 0;
};

}  // namespace pulo::assets
