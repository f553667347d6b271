// A file of Pulo text as it is being written, and how values are spelt in it.
#pragma once

#include <string>
#include <vector>

#include "agd/game.hpp"

namespace pulo::agd {

class Page {
public:
    explicit Page(Span origin) : origin_(origin) {}

    /// The lines from now on came from here.
    void from(Span origin) { origin_ = origin; }

    void line(std::string_view text, std::string_view comment = "");
    /// Adds " {" to the line, and indents what follows.
    void open(std::string_view text, std::string_view comment = "");
    /// Ends one block and starts the next on one line, as `} else {` does.
    void reopen(std::string_view text, std::string_view comment = "");
    void close();
    /// A setting whose text spans lines.
    void long_text(std::string_view setting, const std::vector<std::string>& rows);
    void comments(const Comments& all);
    /// One empty line, however often it is called.
    void gap();

    bool empty() const { return text_.empty(); }
    const std::string& text() const { return text_; }
    const std::vector<Span>& origins() const { return origins_; }

private:
    std::string text_;
    std::vector<Span> origins_;
    Span origin_;
    std::size_t depth_ = 0;
    bool wants_gap_ = false;
};

/// As a Pulo text, in quotes.
std::string quoted_text(std::string_view text);

/// "white", for a number below 8.
std::string_view ink_name(int ink);

/// "bright + yellow + on_blue".
std::string colour_name(int colour);

/// "player", "type_3" or, for a type that has no event, its number.
std::string sprite_type_name(int type);

/// `NAME [1, 2, 3]`, over as many lines as it takes.
void write_list(Page& page, std::string_view name, const std::vector<int>& numbers);

}  // namespace pulo::agd
