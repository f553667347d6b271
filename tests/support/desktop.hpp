// A private X display, on which a real window can be typed into and looked at.
#pragma once

#include <chrono>
#include <cstdint>
#include <fstream>
#include <string>
#include <thread>
#include <vector>

#include "support/process.hpp"

namespace pulo::support {

/// Gives whether it came true. The limit is only there so that a failure ends.
template <class Condition>
bool eventually(const Condition& condition, std::chrono::milliseconds pause = std::chrono::milliseconds(25)) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline) return false;
        std::this_thread::sleep_for(pause);
    }
    return true;
}

class Desktop {
public:
    static constexpr int width = 640;
    static constexpr int height = 480;

    Desktop()
        : server_(
              {{"Xvfb", "-displayfd", "1", "-screen", "0", std::to_string(width) + "x" + std::to_string(height) + "x24",
                "-noreset", "-nolisten", "tcp", "-fbdir", folder_.folder()}}) {
        if (!eventually([&] { return server_.output().ends_with('\n'); })) {
            throw std::runtime_error("Xvfb did not start: " + server_.errors());
        }
        display_ = ":" + std::to_string(std::stoi(server_.output()));
    }

    /// For a program that is to open its window here, and draw it with no graphics card.
    std::map<std::string, std::string> environment() const {
        return {{"DISPLAY", display_},        {"WAYLAND_DISPLAY", ""},
                {"SDL_VIDEODRIVER", "x11"},   {"SDL_RENDER_DRIVER", "software"},
                {"SDL_AUDIODRIVER", "dummy"}, {"SDL_FRAMEBUFFER_ACCELERATION", "0"}};
    }

    /// Runs xdotool with these words, and gives what it prints.
    std::string xdotool(const std::string& line) const {
        std::vector<std::string> words{"xdotool"};
        std::istringstream stream(line);
        for (std::string word; stream >> word;) words.push_back(word);
        return run_to_end({words, "", environment()}).output;
    }

    /// As 0xRRGGBB. The server keeps its screen in a file of the X window dump format.
    std::uint32_t pixel(int x, int y) const {
        std::ifstream screen(folder_.path("Xvfb_screen0"), std::ios::binary);
        const auto byte_at = [&](std::uint32_t place) { return static_cast<std::uint32_t>(screen.seekg(place).get()); };
        const auto field_at = [&](std::uint32_t at) {
            return byte_at(at + 1) << 16 | byte_at(at + 2) << 8 | byte_at(at + 3);
        };
        const std::uint32_t header_size = field_at(0);
        const std::uint32_t line_size = field_at(48);
        const std::uint32_t palette_size = 12 * field_at(76);
        const std::uint32_t place =
            header_size + palette_size + line_size * static_cast<std::uint32_t>(y) + 4 * static_cast<std::uint32_t>(x);
        return byte_at(place + 2) << 16 | byte_at(place + 1) << 8 | byte_at(place);
    }

private:
    Scratch folder_;
    Process server_;
    std::string display_;
};

}  // namespace pulo::support
