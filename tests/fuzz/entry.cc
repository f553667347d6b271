// The libFuzzer program. usage: PULO_FUZZ=TARGET fuzzer [CORPUS_FOLDER...]
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "targets.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    using pulo::fuzz::Depth;
    constexpr std::size_t files_for_each_play = 128;
    const char* wanted = std::getenv("PULO_FUZZ");
    for (const pulo::fuzz::Target& target : pulo::fuzz::all_targets()) {
        if (wanted == nullptr || target.name != wanted) continue;
        const std::string file(bytes, bytes + size);
        target.feed(file, std::hash<std::string>()(file) % files_for_each_play == 0 ? Depth::play : Depth::read);
        return 0;
    }
    std::fputs("Set PULO_FUZZ to one of the targets in tests/fuzz/targets.cpp.\n", stderr);
    std::_Exit(2);
}
