#include "assets/scene/sprites.hpp"

#include <numeric>

#include "assets/paint.hpp"
#include "assets/scene/trim.hpp"
#include "base/text.hpp"

namespace pulo::assets {
namespace {

constexpr int usual_frame = 16;
constexpr int usual_pace = 4;
constexpr std::uint8_t flip_x = 0x20;
constexpr std::uint8_t flip_y = 0x40;

struct Step {
    std::uint8_t frame = 0;
    std::uint8_t flips = 0;
    std::uint8_t ticks = 0;
    std::uint8_t next = 0;
};

template <typename Row, typename Value>
std::vector<Value> column_of(const std::vector<Row>& rows, Value Row::*field) {
    std::vector<Value> values;
    values.reserve(rows.size());
    for (const Row& row : rows) values.push_back(row.*field);
    return values;
}

Size natural_frame_size(const Sheet& sheet) {
    const int width = sheet.art.width();
    const int height = sheet.art.height();
    if (sheet.has_frames()) return {sheet.frame_width(), height};
    if (height <= largest_frame && width % height == 0) return {height, height};
    if (height <= largest_frame && width <= largest_frame) return {width, height};
    return {usual_frame, usual_frame};
}

/// Every frame but the blank ones that fill up a sheet's last row.
std::vector<int> all_frames(const Sheet& sheet, const Frames& frames) {
    int count = frames.count();
    const bool has_rows = sheet.art.height() > frames.size.height;
    while (has_rows && count > 1 && frames.drawn_part(count - 1).empty()) --count;
    std::vector<int> numbers(static_cast<std::size_t>(count));
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
}

/// Whether an opaque frame is plainly a figure on a ground of one colour, rather than a block with an outline.
bool needs_key_colour(const Image& frame) {
    constexpr int patch = 3;
    const Image ground(patch, patch, frame.at(0, 0));
    const bool corners_agree = frame.cropped({0, 0, patch, patch}) == ground &&
                               frame.cropped({frame.width - patch, 0, patch, patch}) == ground;
    const auto share = std::count(frame.pixels.begin(), frame.pixels.end(), frame.at(0, 0));
    return corners_agree && share * 4 < std::ssize(frame.pixels) * 3;
}

class SpritePacker {
public:
    explicit SpritePacker(const Stage& stage) : stage_(stage) {}

    Sprites pack(PuloText& tables) {
        const Size one_tile{stage_.tile_size, stage_.tile_size};
        std::vector<Size> sizes{one_tile};
        Bytes first_steps{0};
        for (const front::Member& picture : stage_.family("picture")) {
            const std::size_t first = steps_.size();
            sizes.push_back(add_picture(picture).value_or(one_tile));
            first_steps.push_back(steps_.size() > first ? static_cast<std::uint8_t>(first) : 0);
        }
        tables.table("picture_width", "u8", column_of(sizes, &Size::width));
        tables.table("picture_height", "u8", column_of(sizes, &Size::height));
        tables.table("picture_step", "u8", first_steps);
        tables.table("step_frame", "u8", column_of(steps_, &Step::frame));
        tables.table("step_flips", "u8", column_of(steps_, &Step::flips));
        tables.table("step_ticks", "u8", column_of(steps_, &Step::ticks));
        tables.table("step_next", "u8", column_of(steps_, &Step::next));
        tables.table("step_shift", "i8", shifts_);
        tables.truth("steps_shift", std::any_of(shifts_.begin(), shifts_.end(), [](int shift) { return shift != 0; }));
        return {std::move(frames_), std::move(sizes)};
    }

private:
    /// Adds the picture's steps, and gives the size of its frames.
    std::optional<Size> add_picture(const front::Member& picture) {
        const auto [path, tag] = file_and_tag(picture);
        if (path.empty()) {
            stage_.diagnostics.error(picture.span, "this picture has no file; add a line such as: file \"cat.png\"");
        }
        const Sheet* sheet = path.empty() ? nullptr : stage_.sheet_of(picture, path);
        if (sheet == nullptr) return std::nullopt;
        const std::optional<Frames> frames = cut(picture, *sheet);
        if (!frames) return std::nullopt;
        const std::optional<Tag> chosen = choose(picture, *sheet, *frames, tag);
        const Span span = setting(picture, "file").span;
        if (!chosen || !has_room(chosen->frames.size() * (number(picture, "then_mirrored") != 0 ? 2 : 1), span))
            return std::nullopt;
        const bool is_cut_by_guess = !sheet->has_frames() && sheet->art.height() > largest_frame &&
                                     !setting(picture, "size").given && !setting(picture, "frames").given;
        if (is_cut_by_guess && chosen->frames.size() > 1) {
            stage_.diagnostics.warning(span,
                                       "'{0}' plays as {1} frames of {2} by {2}; if it is one drawing, make it at most "
                                       "{3} by {3}, and if not, declare a picture with its 'size'",
                                       path, chosen->frames.size(), usual_frame, largest_frame);
        }
        const Result<std::vector<Pose>> poses = trimmer_.trim(*frames, chosen->frames);
        if (!poses) {
            stage_.diagnostics.error(
                span, "in '{0}', {1}, and the limit is {2} by {2}; draw it smaller, or cut it up with 'size'", path,
                poses.error(), largest_frame);
            return std::nullopt;
        }
        add_steps(picture, *poses, *chosen,
                  keeps_own_frames(*sheet, *frames) ? sheet->milliseconds : std::vector<int>());
        const Art& first = poses->front().art;
        if (sheet->is_opaque && needs_key_colour(first.common.image) && !setting(picture, "key_colour").given) {
            stage_.diagnostics.warning(span,
                                       "'{0}' has no transparent pixels, so it is drawn in a box; declare a picture "
                                       "with key_colour \"{1}\", or with key_colour \"\" to keep the box",
                                       path, colour_name(first.common.image.at(0, 0)));
        }
        return Size{first.width(), first.height()};
    }

    /// "cat.ase#run" stands for a file and a tag.
    static std::pair<std::string, front::Setting> file_and_tag(const front::Member& picture) {
        const front::Setting& file = setting(picture, "file");
        const front::Setting& tag = setting(picture, "tag");
        const std::size_t mark = file.text.rfind('#');
        const std::string path = file.text.substr(0, mark);
        if (mark == std::string::npos || !extension_of(path).starts_with(".ase")) return {file.text, tag};
        return {path, tag.text.empty() ? front::Setting{.span = file.span, .text = file.text.substr(mark + 1)} : tag};
    }

    std::optional<Frames> cut(const front::Member& picture, const Sheet& sheet) const {
        const front::Setting& given = setting(picture, "size");
        const bool is_given = !size_in(given).empty();
        const Frames frames{&sheet.art, is_given ? size_in(given) : natural_frame_size(sheet)};
        const auto [width, height] = frames.size;
        const Span span = is_given ? given.span : setting(picture, "file").span;
        const std::string& file = sheet.art.common.origin.file;
        if (sheet.art.width() % width != 0 || sheet.art.height() % height != 0) {
            stage_.diagnostics.error(span,
                                     "'{}' is {} by {} pixels, which frames of {} by {} do not fill; declare a "
                                     "picture that gives the size of one frame, as in: size 16, 24",
                                     file, sheet.art.width(), sheet.art.height(), width, height);
            return std::nullopt;
        }
        return frames;
    }

    std::optional<Tag> choose(const front::Member& picture, const Sheet& sheet, const Frames& frames,
                              const front::Setting& tag) const {
        Tag listed;
        for (const front::Setting& frame : setting(picture, "frames").items) {
            if (!stage_.has_frame(frames, frame.number, frame.span)) return std::nullopt;
            listed.frames.push_back(static_cast<int>(frame.number));
        }
        if (!listed.frames.empty()) return listed;
        if (tag.text.empty()) return Tag{.frames = all_frames(sheet, frames)};

        const std::string& file = sheet.art.common.origin.file;
        std::vector<std::string> names;
        for (const Tag& candidate : sheet.tags) {
            if (candidate.name == tag.text && keeps_own_frames(sheet, frames)) return candidate;
            names.push_back(candidate.name);
        }
        if (names.empty()) {
            stage_.diagnostics.error(tag.span, "'{}' has no tags; choose its frames by number, as in: frames 0, 1",
                                     file);
        } else if (!keeps_own_frames(sheet, frames)) {
            stage_.diagnostics.error(tag.span, "a tag needs the whole frames of '{}'; take out 'size'", file);
        } else {
            const std::string hint = did_you_mean(tag.text, names);
            stage_.diagnostics.error(tag.span, "'{}' has no tag '{}'{}", file, tag.text,
                                     hint.empty() ? "; its tags are " + quoted_list(names) : hint);
        }
        return std::nullopt;
    }

    static bool keeps_own_frames(const Sheet& sheet, const Frames& frames) {
        return sheet.has_frames() && frames.count() == std::ssize(sheet.milliseconds);
    }

    bool has_room(std::size_t count, Span span) const {
        if (steps_.size() + count <= id_count) return true;
        stage_.diagnostics.error(span,
                                 "the {} frames of this picture bring the game's animations to {} frames, and "
                                 "the limit is {}; choose fewer with 'frames'",
                                 count, steps_.size() + count - 1, id_count - 1);
        return false;
    }

    /// `milliseconds` is by frame of the file, or empty.
    void add_steps(const front::Member& picture, const std::vector<Pose>& poses, const Tag& chosen,
                   const std::vector<int>& milliseconds) {
        const std::size_t first = steps_.size();
        for (const bool mirrored : {false, true}) {
            if (mirrored && number(picture, "then_mirrored") == 0) break;
            for (std::size_t n = 0; n < poses.size(); ++n) {
                Step step = store(poses[n].art, setting(picture, "file").span);
                if (mirrored) step.flips ^= flip_x;
                step.ticks =
                    ticks(picture, milliseconds.empty() ? 0 : milliseconds[static_cast<std::size_t>(chosen.frames[n])]);
                step.next = static_cast<std::uint8_t>(steps_.size() + 1);
                steps_.push_back(step);
                shifts_.push_back(mirrored ? -poses[n].shift : poses[n].shift);
            }
        }
        const std::size_t last = steps_.size() - 1;
        const bool stops = last == first || chosen.once || number(picture, "once") != 0;
        steps_.back().next = static_cast<std::uint8_t>(stops ? last : first);
        if (stops) steps_.back().ticks = 0;
    }

    std::uint8_t ticks(const front::Member& picture, int milliseconds) const {
        const int pace = number(picture, "pace");
        if (pace != 0 || milliseconds == 0) return low_byte(pace != 0 ? pace : usual_pace);
        const int ticks_a_second = setting(stage_.catalogue.settings, "frames_per_tick").number == 1 ? 60 : 30;
        return low_byte(std::clamp((milliseconds * ticks_a_second + 500) / 1000, 1, 255));
    }

    /// How to draw this art, which becomes a new frame unless it is a known one or a mirror image of one.
    Step store(Art art, Span span) {
        for (const std::uint8_t flips : std::array<std::uint8_t, 4>{0, flip_x, flip_y, flip_x | flip_y}) {
            std::array<Image, 3> pixels = art.pixels();
            for (Image& image : pixels) image = image.flipped({(flips & flip_x) != 0, (flips & flip_y) != 0});
            if (const auto known = ids_.find(pixels); known != ids_.end()) return {known->second, flips};
        }
        const auto id = static_cast<std::uint8_t>(frames_.size());  // there are fewer frames than steps
        ids_[art.pixels()] = id;
        art.change_each([&](Drawing& drawing) { drawing.origin.span = span; });
        frames_.push_back(std::move(art));
        return {id};
    }

    const Stage& stage_;
    Trimmer trimmer_;
    std::vector<Art> frames_;
    std::map<std::array<Image, 3>, std::uint8_t> ids_;
    std::vector<Step> steps_{Step{}};
    std::vector<int> shifts_{0};  ///< by step
};

}  // namespace

Sprites pack_sprites(const Stage& stage, PuloText& tables) { return SpritePacker(stage).pack(tables); }

}  // namespace pulo::assets
