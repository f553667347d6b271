#include "kits/scene.hpp"

#include <algorithm>
#include <sstream>
#include <stdexcept>

namespace pulo::kits {
namespace {

std::string scene_source(const std::string& source, Map map, bool mirrored, const std::string& kit) {
    if (mirrored) {
        for (std::string& row : map) std::reverse(row.begin(), row.end());
    }
    const std::string ways = mirrored ? "const ahead = Way.left\nconst back = Way.right\n"
                                      : "const ahead = Way.right\nconst back = Way.left\n";
    return "use " + kit + "\n" + ways + level_source("First", map, source) + source;
}

Keys mirror(Keys keys) {
    const bool one_way = ((keys & left) != 0) != ((keys & right) != 0);
    return one_way ? static_cast<Keys>(keys ^ (left | right)) : keys;
}

}  // namespace

bool Body::overlaps(const Body& other) const {
    return x < other.x + other.width && other.x < x + width && y < other.feet() && other.y < feet();
}

std::ostream& operator<<(std::ostream& out, const Body& body) {
    return out << body.kind << " at " << body.x << "," << body.y << " of " << body.width << "x" << body.height;
}

Game compile(const std::string& source, const GameOptions& options) {
    Outcome<Game> game = Game::compile({.path = "game.pulo", .files = {{"game.pulo", source}}}, options);
    if (!game) throw std::invalid_argument(game.messages);
    return *game;
}

std::string level_source(const std::string& name, const Map& map, const std::string& source) {
    std::string text = "level " + name + R"( {
    legend { "#" wall  "-" ledge  "L" ladder  "^" spikes  "*" gem)";
    std::istringstream words(source);
    for (std::string word; words >> word;) {
        if (word == "actor" && words >> word) text += "  \"" + word.substr(0, 1) + "\" " + word;
    }
    text += " }\n    map \"\"\"\n";
    for (const std::string& row : map) text += row + "\n";
    return text + "\"\"\"\n}\n";
}

Scene::Scene(const std::string& source, const Map& map, bool mirrored, const std::string& kit)
    : Scene(compile(scene_source(source, map, mirrored, kit))) {
    mirrored_ = mirrored;
    // The engine moves a low map down to the bottom of the view.
    constexpr std::size_t view_rows = 8;
    map_ = map;
    while (map_.size() < view_rows) map_.insert(map_.begin(), std::string(map.front().size(), '.'));
}

Scene::Scene(const Game& game) : play_(game) {
    while (play_.status() == Status::waiting) play_.advance(nothing);
    first_tick_ = play_.snapshot();
}

void Scene::step(Keys keys, int ticks) {
    for (int tick = 0; tick < ticks; ++tick) {
        if (play_.step(mirrored_ ? mirror(keys) : keys) != Status::at_tick) throw std::logic_error(play_.fault());
    }
}

void Scene::restart() { EXPECT_TRUE(play_.restore(first_tick_)); }

int Scene::operator[](const std::string& name) const {
    const std::optional<Value> value = play_.read(name);
    if (!value) throw std::invalid_argument("cannot read " + name);
    return value->number;
}

std::string Scene::text(const std::string& name) const { return play_.read(name).value_or(Value{.text = "-"}).text; }

std::vector<Body> Scene::all(const std::string& kind) const {
    std::vector<Body> bodies;
    for (const Inspection::Actor& actor : play_.inspect().actors) {
        if (!kind.empty() && actor.kind != kind) continue;
        const Box& box = actor.hitbox;
        Body body{actor.kind, box.x + (*this)["camera_x"], box.y + (*this)["camera_y"], box.width, box.height};
        if (mirrored_) body.x = static_cast<int>(map_.front().size()) * tile_size - body.x - body.width;
        bodies.push_back(body);
    }
    return bodies;
}

Body Scene::one(const std::string& kind) const {
    const std::vector<Body> bodies = all(kind);
    if (bodies.empty()) throw std::logic_error("no " + kind + " is alive");
    return bodies.front();
}

testing::AssertionResult Scene::nothing_overlaps(const std::vector<std::string>& solid_kinds) const {
    const std::vector<Body> bodies = all();
    const int rows = static_cast<int>(map_.size());
    for (const Body& body : bodies) {
        if (body.x < 0 || body.x + body.width > static_cast<int>(map_.front().size()) * tile_size) {
            return testing::AssertionFailure() << body << " is outside the map";
        }
        for (int row = std::max(0, body.y / tile_size); row * tile_size < body.feet() && row < rows; ++row) {
            for (int column = body.x / tile_size; column * tile_size < body.x + body.width; ++column) {
                if (map_[static_cast<std::size_t>(row)][static_cast<std::size_t>(column)] != '#') continue;
                return testing::AssertionFailure() << body << " is in a wall at tick " << play_.ticks();
            }
        }
        for (const Body& other : bodies) {
            if (&other == &body || !body.overlaps(other)) continue;
            if (std::find(solid_kinds.begin(), solid_kinds.end(), other.kind) == solid_kinds.end()) continue;
            return testing::AssertionFailure() << body << " is in " << other << " at tick " << play_.ticks();
        }
    }
    return testing::AssertionSuccess();
}

Keys RandomKeys::next() {
    constexpr unsigned longest_hold = 24;
    if (ticks_left_ == 0) {
        held_ = static_cast<Keys>(random_() & allowed_);
        ticks_left_ = 1 + static_cast<unsigned>(random_() % longest_hold);
    }
    --ticks_left_;
    return held_;
}

INSTANTIATE_TEST_SUITE_P(Kits, BothWays, testing::Bool(),
                         [](const auto& way) { return way.param ? "Mirrored" : "AsDrawn"; });

}  // namespace pulo::kits
