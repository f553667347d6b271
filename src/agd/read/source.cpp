#include "agd/read/source.hpp"

#include <algorithm>
#include <array>

#include "agd/font.hpp"
#include "agd/read/script.hpp"
#include "agd/read/tokens.hpp"
#include "assets/spectrum_keys.hpp"
#include "base/table.hpp"
#include "base/text.hpp"

namespace pulo::agd {
namespace {

constexpr std::size_t block_numbers = 10;
constexpr std::size_t palette_colours = 64;
constexpr std::uint8_t jump_end = 99;

/// By the number that MACHINE takes.
constexpr std::array<std::string_view, 9> machine_names{"ZX Spectrum", "Amstrad CPC",    "Timex",
                                                        "Acorn Atom",  "Dragon",         "Spectrum Next",
                                                        "BBC Micro",   "Acorn Electron", "MSX"};

/// The machines whose blocks are laid out in their own way, by how many numbers a block takes.
constexpr std::array<std::pair<std::size_t, std::string_view>, 2> foreign_blocks{
    {{17, "MSX (or the ColecoVision or Timex)"}, {25, "Amstrad CPC"}}};

class SourceReader {
public:
    SourceReader(FileId file, const Sources& sources, Game& game, Diagnostics& diagnostics)
        : tokens_(file, sources, game.messages, diagnostics), game_(game), diagnostics_(diagnostics) {}

    void run() {
        if (!is_for_spectrum()) return;
        if (has_tall_sprites()) game_.sprite_height = tall_sprite_height;
        while (!tokens_.at_end() && !diagnostics_.is_full()) {
            comments_ = tokens_.take_comments();
            directive_ = tokens_.peek();
            if (directive_.kind == Token::Kind::text) {
                read_messages();
            } else if (tokens_.take().has_role(Role::directive)) {
                read_directive();
            } else {
                skip_strays();
            }
            keep_comments(game_.comments);
        }
        comments_ = tokens_.take_comments();
        keep_comments(game_.comments);
    }

private:
    using Reader = void (SourceReader::*)();

    void read_directive() {
        static const std::map<std::string_view, Reader> readers{
            {"EVENT", &SourceReader::read_event},         {"MAP", &SourceReader::read_world},
            {"MACHINE", &SourceReader::read_machine},     {"SPRITEPOSITION", &SourceReader::read_placing},
            {"DEFINEBLOCK", &SourceReader::read_block},   {"DEFINECONTROLS", &SourceReader::read_controls},
            {"DEFINEFONT", &SourceReader::read_font},     {"DEFINEJUMP", &SourceReader::read_jump},
            {"DEFINEOBJECT", &SourceReader::read_object}, {"DEFINEMESSAGES", &SourceReader::read_messages},
            {"DEFINESCREEN", &SourceReader::read_room},   {"DEFINEPALETTE", &SourceReader::read_palette},
            {"DEFINESPRITE", &SourceReader::read_image},  {"DEFINEWINDOW", &SourceReader::read_window}};
        (this->*readers.at(directive_.word->spelling))();
    }

    /// Calls `visit` with the place of each such directive, and how many numbers follow it.
    template <class Visit>
    void survey(std::string_view spelling, const Visit& visit) const {
        const Word* wanted = &word(spelling);
        for (std::size_t at = 0; tokens_.peek(at).kind != Token::Kind::end; ++at) {
            if (tokens_.peek(at).word == wanted) visit(at, tokens_.count_numbers(at + 1));
        }
    }

    /// Most files do not name their machine, but the majority of their blocks show it.
    bool is_for_spectrum() {
        std::map<std::size_t, std::vector<Span>> by_size;
        survey("DEFINEBLOCK",
               [&](std::size_t at, std::size_t count) { by_size[count].push_back(tokens_.peek(at).span); });
        const auto* other = std::find_if(foreign_blocks.begin(), foreign_blocks.end(), [&](const auto& layout) {
            return by_size[layout.first].size() > by_size[block_numbers].size();
        });
        if (other != foreign_blocks.end()) refuse_machine(by_size[other->first].front(), other->second);
        return other == foreign_blocks.end();
    }

    void refuse_machine(Span span, std::string_view machine) {
        diagnostics_.error(span,
                           "this game was made for the {}, and Pulo reads only the Spectrum's; export it from MPAGD "
                           "again for the ZX Spectrum",
                           machine);
    }

    bool has_tall_sprites() const {
        int lead = 0;
        survey("DEFINESPRITE", [&](std::size_t at, std::size_t count) {
            const std::size_t frames = index(tokens_.peek(at + 1).number);
            if (count == 1 + frames * shape_bytes(tall_sprite_height)) ++lead;
            if (count == 1 + frames * shape_bytes(object_height)) --lead;
        });
        return lead > 0;
    }

    /// Hands over the comments that stand before and within what has just been read.
    void keep_comments(Comments& owner) {
        owner.insert(owner.end(), comments_.begin(), comments_.end());
        comments_.clear();
    }

    void gather_comments() {
        for (Comment& comment : tokens_.take_comments()) comments_.push_back(std::move(comment));
    }

    void gather_line_comment() {
        std::string text = tokens_.take_line_comment();
        if (!text.empty()) comments_.push_back({std::move(text), directive_.span});
    }

    Bytes take_numbers(std::size_t count) {
        Bytes result;
        while (result.size() < count) {
            gather_comments();
            result.push_back(low_byte(tokens_.take_number()));
        }
        gather_line_comment();
        return result;
    }

    /// The next numbers. If there are too few, an error, and zeros to make them up.
    Bytes numbers(std::size_t count, std::string_view what) {
        const std::size_t present = std::min(count, tokens_.count_numbers());
        if (present < count && tokens_.peek(present).kind != Token::Kind::unknown) {
            const bool is_last = tokens_.peek(present).kind == Token::Kind::end;
            diagnostics_.error(directive_.span, "{} needs {} number{} for {}, but {} {}; add the rest",
                               directive_.word->spelling, count, count == 1 ? "" : "s", what,
                               is_last ? "the file ends after" : "has", present);
        }
        Bytes result = take_numbers(present);
        result.resize(count);
        return result;
    }

    template <class Thing>
    void add(std::vector<Thing>& things, Thing thing) {
        if (things.size() == most_things) {
            return diagnostics_.error(directive_.span, "a game can have only {} of {}; remove some", most_things,
                                      directive_.word->spelling);
        }
        keep_comments(thing.comments);
        things.push_back(std::move(thing));
    }

    void skip_strays() {
        if (directive_.kind == Token::Kind::unknown) {
            report_unknown(directive_, tokens_, diagnostics_);
        } else if (directive_.is_number()) {
            diagnostics_.warning(directive_.span, "the numbers from here on are spare, and do nothing; remove them");
        } else {
            diagnostics_.warning(directive_.span, "this is outside every event, and does nothing; move or remove it");
        }
        while (tokens_.peek().kind != Token::Kind::unknown && !tokens_.at_end() &&
               !tokens_.peek().has_role(Role::directive)) {
            tokens_.take();
        }
    }

    void read_machine() {
        const std::size_t machine = numbers(1, "the machine")[0];
        if (machine == 0) return;
        refuse_machine(directive_.span, machine < machine_names.size() ? machine_names[machine] : "unknown machine");
    }

    void read_window() {
        const Bytes given = numbers(4, "the top, left, height and width");
        const Window window{given[0], given[1], given[2], given[3]};
        if (game_.window) return diagnostics_.warning(directive_.span, "only the first window counts; remove this one");
        if (!window.fits()) {
            diagnostics_.error(directive_.span,
                               "this window does not fit a screen of {} lines and {} columns; change it", screen_lines,
                               screen_columns);
        }
        game_.window = window;
    }

    void read_controls() { set_controls(game_, take_numbers(tokens_.count_numbers()), directive_.span, diagnostics_); }
    void read_palette() { game_.palette = numbers(palette_colours, "its colours"); }

    void read_font() {
        game_.font = numbers(mpagd_font_bytes, "96 characters");
        keep_comments(game_.font_comments);
    }

    void read_messages() {
        while (tokens_.peek().kind == Token::Kind::text) {
            gather_comments();
            Message& message = game_.messages[index(tokens_.take().number)];
            gather_line_comment();
            keep_comments(message.comments);
        }
    }

    void read_jump() {
        std::size_t length = 0;
        while (tokens_.peek(length).is_number() && tokens_.peek(length).number != jump_end) ++length;
        const bool ends = tokens_.peek(length).is_number();
        if (!ends) diagnostics_.warning(directive_.span, "this table has no end mark; add {} to it", jump_end);
        if (length > most_things) {
            diagnostics_.error(directive_.span, "a jump can have only {} steps; remove some", most_things);
        }
        const Bytes steps = take_numbers(length);
        game_.jump_table = steps.empty() ? Bytes{0} : steps;
        if (ends) take_numbers(1);
    }

    void read_block() {
        const Bytes given = numbers(block_numbers, "the type, 8 rows and the colour");
        const std::uint8_t type = known_block_type(given[0], directive_.span, diagnostics_);
        add(game_.blocks, {type, {given.begin() + 1, given.end() - 1}, given.back()});
    }

    void read_image() {
        const std::size_t count = numbers(1, "the count of frames")[0];
        const std::size_t size = shape_bytes(game_.sprite_height);
        const Bytes given = numbers(count * size, count == 1 ? "its frame" : fmt::format("its {} frames", count));
        SpriteImage image{.span = directive_.span};
        for (std::size_t frame = 0; frame < count; ++frame) {
            const ByteView rows = ByteView(given).subspan(frame * size, size);
            image.frames.emplace_back(rows.begin(), rows.end());
        }
        add(game_.images, std::move(image));
    }

    void read_object() {
        const Bytes given = numbers(4 + shape_bytes(object_height), "the colour, screen, y, x and picture");
        add(game_.objects, {given[0], given[1], given[3], given[2], {given.begin() + 4, given.end()}});
    }

    void read_room() {
        if (!game_.window && game_.rooms.empty()) {
            diagnostics_.error(directive_.span, "a screen's size is not known yet; put DEFINEWINDOW before this");
        }
        const bool sized = game_.window && game_.window->fits();
        const std::size_t size = sized ? index(game_.window->cells()) : tokens_.count_numbers();
        add(game_.rooms, {.blocks = numbers(size, "the window's cells"), .span = directive_.span});
    }

    void read_placing() {
        const Bytes given = numbers(4, "the type, image, y and x");
        if (game_.rooms.empty()) {
            return diagnostics_.warning(directive_.span, "this sprite is in no screen; move it after a DEFINESCREEN");
        }
        if (given[0] == no_type) {
            return diagnostics_.warning(directive_.span, "type {} means no sprite, so this does nothing; remove it",
                                        no_type);
        }
        add(game_.rooms.back().placings, {given[0], given[1], given[3], given[2], directive_.span});
    }

    void read_world() {
        World world{.span = directive_.span};
        tokens_.take_if("WIDTH");
        world.width = std::max<int>(1, numbers(1, "the width")[0]);
        tokens_.take_if("STARTSCREEN");
        world.start = numbers(1, "the first screen")[0];
        while (tokens_.peek().is_number() || tokens_.take_if("STARTSCREEN")) {
            if (!tokens_.peek().is_number()) continue;
            world.spans.push_back(tokens_.peek().span);
            world.rooms.push_back(take_numbers(1)[0]);
        }
        if (world.rooms.empty()) world = {.rooms = {no_room}, .spans = {world.span}, .span = world.span};
        if (!tokens_.take_if("ENDMAP")) diagnostics_.warning(world.span, "this map has no end mark; add ENDMAP");
        if (world.rooms.size() > most_things) {
            diagnostics_.warning(world.spans[most_things], "a map has at most {} cells; remove the rest", most_things);
            world.rooms.resize(most_things);
        }
        keep_comments(world.comments);
        game_.world = std::move(world);
    }

    void read_event() {
        const Token name = tokens_.peek();
        if (!name.is_number() || name.number >= event_count) {
            if (name.kind == Token::Kind::unknown) return;
            return diagnostics_.error(directive_.span, "EVENT needs an event's name after it, such as PLAYER; add one");
        }
        take_numbers(1);
        const Span span = directive_.span.to(name.span);
        if (game_.events.contains(name.number)) {
            diagnostics_.warning(span, "this event has come before, and the two run in turn; join them");
        } else {
            game_.events[name.number].span = span;
        }
        keep_comments(game_.events[name.number].comments);
        read_script(name.number, tokens_, game_, diagnostics_);
    }

    Tokens tokens_;
    Game& game_;
    Diagnostics& diagnostics_;
    Token directive_;
    Comments comments_;
};

}  // namespace

void read_source(FileId file, const Sources& sources, Game& game, Diagnostics& diagnostics) {
    SourceReader(file, sources, game, diagnostics).run();
}

std::uint8_t known_block_type(std::uint8_t type, Span span, Diagnostics& diagnostics) {
    if (type <= last_block_type) return type;
    diagnostics.warning(span,
                        "the Spectrum's MPAGD has no block type {}, so it counts as WATERBLOCK, which sprites pass "
                        "through; choose another",
                        type);
    return low_byte(word("WATERBLOCK").value);
}

void set_controls(Game& game, ByteView codes, Span span, Diagnostics& diagnostics) {
    constexpr std::array<std::size_t, default_controls.size()> places{2, 3, 0, 1, 4, 5, 6, 7, 8, 9, 10};
    for (std::size_t at = 0; at < std::min(codes.size(), places.size()); ++at) {
        const auto wanted = static_cast<char>(capital(codes[at]));
        char& key = game.controls[places[at]];
        if (assets::find_spectrum_key(wanted)) {
            key = wanted;
        } else if (codes[at] != 0) {
            diagnostics.warning(span, "the Spectrum has no key '{}' (code {}), so '{}' stands in; choose another",
                                to_utf8(codes[at]), codes[at], key);
        }
    }
}

}  // namespace pulo::agd
