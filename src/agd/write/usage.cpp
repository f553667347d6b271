#include "agd/write/usage.hpp"

#include <algorithm>

#include "base/table.hpp"

namespace pulo::agd {
namespace {

class UsageFinder {
public:
    explicit UsageFinder(const Game& game) : game_(game) {}

    Usage run() {
        for (const auto& [number, event] : game_.events) {
            if (number <= last_sprite_type && !event.script.empty()) usage_.sprite_types.set(index(number));
            each_statement(event.script, [&](const Statement& statement) { note(statement); });
        }
        find_rooms();
        find_objects();
        if (usage_.numbers_messages) usage_.messages.set();
        if (changes_image_) add_overflowing_images();
        return usage_;
    }

private:
    static void add(NumberSet& numbers, const Operand& operand) {
        if (operand.is_variable()) {
            numbers.set();
        } else if (index(operand.number) < numbers.size()) {
            numbers.set(index(operand.number));
        }
    }

    void note(const Statement& statement) {
        if (statement.word != nullptr) usage_.words.insert(statement.word->spelling);
        for (std::size_t at = 0; at < statement.operands.size(); ++at) {
            const Operand& operand = statement.operands[at];
            if (operand.is_variable()) usage_.words.insert(operand.word->spelling);
            switch (meaning_of(statement, at)) {
                case Meaning::image: add(usage_.images, operand); break;
                case Meaning::block: add(usage_.blocks, operand); break;
                case Meaning::message:
                    add(usage_.messages, operand);
                    usage_.numbers_messages = usage_.numbers_messages || operand.is_variable();
                    break;
                case Meaning::sprite_type:
                    if (!operand.is_variable()) add(usage_.sprite_types, operand);
                    break;
                default: break;
            }
        }
        if (statement.kind == Statement::Kind::store) note_store(statement);
    }

    void note_store(const Statement& statement) {
        const Operand& target = statement.operands[0];
        const Operand& value = statement.is("LET") ? statement.operands[1] : target;
        if (target.is("IMAGE")) add(usage_.images, value);
        if (target.is("SCREEN")) add(usage_.rooms, value);
        if (target.is("FRAME")) add(frames_, value);
        changes_image_ = changes_image_ || target.is("IMAGE") || target.is("FRAME");
    }

    void find_rooms() {
        if (usage_.has("NEXTLEVEL")) usage_.rooms.set();
        if (std::count(game_.world.rooms.begin(), game_.world.rooms.end(), game_.world.start) == 0 ||
            game_.world.start == no_room) {
            usage_.rooms.set(0);
        }
        for (const std::uint8_t room : game_.world.rooms) usage_.rooms.set(room);
        usage_.blocks.set(0);
        for (std::size_t number = 0; number < game_.rooms.size(); ++number) {
            if (!usage_.rooms[number]) continue;
            for (const std::uint8_t block : game_.rooms[number].blocks) usage_.blocks.set(block);
            for (const Placing& placing : game_.rooms[number].placings) {
                usage_.images.set(placing.image);
                usage_.sprite_types.set(placing.type);
            }
        }
    }

    void find_objects() {
        const bool handles_objects = usage_.has_any({"GET", "GOT", "PUT", "INV", "REMOVEOBJ"});
        for (std::size_t number = 0; number < game_.objects.size(); ++number) {
            usage_.objects[number] = handles_objects || game_.objects[number].room < nowhere;
        }
    }

    /// A sprite keeps its frame when its image changes, and too large a frame shows one of the images that follow.
    void add_overflowing_images() {
        std::size_t reach = 0;
        for (std::size_t frame = 0; frame < frames_.size(); ++frame) reach = frames_[frame] ? frame + 1 : reach;
        for (std::size_t number = 0; number < game_.images.size(); ++number) {
            if (usage_.images[number]) reach = std::max(reach, game_.images[number].frames.size());
        }
        if (frames_.all()) usage_.images.set();
        const NumberSet named = usage_.images;
        std::size_t first = 0;
        std::size_t end_of_reach = 0;
        for (std::size_t number = 0; number < game_.images.size(); ++number) {
            if (named[number]) end_of_reach = first + reach;
            if (first < end_of_reach) usage_.images.set(number);
            first += game_.images[number].frames.size();
        }
    }

    const Game& game_;
    Usage usage_;
    NumberSet frames_;  ///< that scripts store
    bool changes_image_ = false;
};

}  // namespace

bool Usage::has_any(std::initializer_list<std::string_view> spellings) const {
    return std::any_of(spellings.begin(), spellings.end(), [&](std::string_view spelling) { return has(spelling); });
}

Usage find_usage(const Game& game) { return UsageFinder(game).run(); }

Meaning meaning_of(const Statement& statement, std::size_t operand) {
    const std::string_view arguments = statement.word->arguments;
    if (operand < arguments.size()) return static_cast<Meaning>(arguments[operand]);
    const bool pairs_with_first = statement.is("LET") || statement.word->role == Role::comparison;
    return operand == 1 && pairs_with_first && statement.operands[0].is("TYPE") ? Meaning::sprite_type : Meaning::value;
}

}  // namespace pulo::agd
