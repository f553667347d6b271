#!/usr/bin/env bash
# Uses Pulo as someone would who has no checkout. usage: check.sh deb|fetch SOURCE_FOLDER BUILD_FOLDER
set -euo pipefail
way=$1 source=$2 build=$3
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

play_through_libpulo() {
    cp -r "$source/tests/package/embedder" "$source/examples/crates" .
    cmake -S embedder -B embedder/build -G Ninja --log-level=WARNING "$@"
    cmake --build embedder/build
    [[ $(embedder/build/embedder crates) == "won=1 rewound=0 width=160 cartridge=32768" ]]
}

# blocks KIND PREFIX writes each block of that kind in the installed libpulo.md to a file of its own.
blocks() {
    awk -v opening="\`\`\`$1" -v prefix="$2" '/^```/ { file = $0 == opening ? prefix (++count) : ""; next }
        file { print >file }' root/usr/share/doc/pulo/docs/libpulo.md
}

run_manual_samples() {
    cp -r root/usr/share/doc/pulo/examples .
    mkdir manual
    blocks cmake project
    blocks cpp sample
    mv project1 manual/CMakeLists.txt
    for sample in sample*; do
        cp "$sample" manual/main.cpp
        cmake -S manual -B manual/build -G Ninja --log-level=WARNING "-DCMAKE_PREFIX_PATH=$scratch/root/usr"
        cmake --build manual/build --clean-first
        manual/build/my_program >>said
    done
    grep 'The hero has walked' said
    grep 'Olá' said
}

deb() {
    cpack --config "$build/CPackConfig.cmake" -B packages
    tar tf packages/pulo-*.tar.gz | grep '/bin/pulo$'
    dpkg-deb --field packages/pulo_*.deb Depends | grep libsdl2
    dpkg-deb --extract packages/pulo_*.deb root
    PATH=$scratch/root/usr/bin:$PATH
    export XDG_DATA_HOME=$scratch/data

    pulo --version | grep -E '^pulo [0-9]+\.[0-9]+\.[0-9]+$'
    pulo new "my game" --from crates
    pulo run "my game" --keys "my game/demo.keys" --expect won
    for output in zx:tap gb:gb web:html; do pulo build "my game" --target "${output%:*}" -o "game.${output#*:}"; done
    SDL_AUDIODRIVER=dummy xvfb-run -a timeout --preserve-status 2 pulo play "my game" --record played.keys
    [[ -s played.keys ]]

    grep -F '.SS pulo solve' root/usr/share/man/man1/pulo.1
    cmake -E tar tf root/usr/share/pulo/pulo.vsix | grep pulo.tmLanguage.json
    # shellcheck source=/dev/null
    source root/usr/share/bash-completion/completions/pulo
    COMP_WORDS=(pulo build game --target w) COMP_CWORD=4
    _pulo pulo w --target
    [[ ${COMPREPLY[*]} == web ]]

    play_through_libpulo "-DCMAKE_PREFIX_PATH=$scratch/root/usr"
    run_manual_samples
}

# The repository is made from the files as they are now, committed or not.
fetch() {
    git init -q --initial-branch=main repository
    cp -r "$source"/{CMakeLists.txt,apps,cmake,examples,include,lib,src} repository
    git -C repository add .
    git -C repository -c user.name=test -c user.email=test@example.com commit -qm Pulo
    play_through_libpulo "-DPULO_GIT_URL=file://$scratch/repository" -DCMAKE_UNITY_BUILD=ON
}

"$way"
