// Plays a game's demo through libpulo, winds it back, and builds its cartridge. usage: embedder GAME_FOLDER
#include <iostream>
#include <pulo/pulo.hpp>

int main(int count, char** words) {
    if (count != 2) return 2;
    const pulo::Source source{words[1]};
    const pulo::Outcome<pulo::Game> game = pulo::Game::compile(source);
    const pulo::Outcome<pulo::Replay> demo = pulo::Replay::load(source.path + "/demo.keys");
    const pulo::Outcome<pulo::Build> cartridge = pulo::build(source, {.platform = pulo::Platform::gb});
    std::cerr << game.messages << demo.messages;
    if (!game || !demo || !cartridge) return 1;

    pulo::Play play(*game);
    const pulo::Snapshot start = play.snapshot();
    while (play.steps() < demo->length()) play.step(demo->at(play.steps()));
    std::cout << "won=" << play.read("won")->text;

    play.restore(start);
    std::cout << " rewound=" << play.read("won")->text << " width=" << play.picture().width
              << " cartridge=" << cartridge->file.size() << '\n';
}
