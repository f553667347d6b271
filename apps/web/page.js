// The page's devices: canvas, sound, input and storage. The game itself runs in player.cpp.

/**
 * @typedef {object} Player
 * @property {WebAssembly.Memory} memory
 * @property {() => void} _initialize
 * @property {(size: number) => number} reserve
 * @property {(bytes: number, size: number) => number} open_game
 * @property {(game: number, saved: number, size: number) => number} start
 * @property {(game: number) => number} is_classic
 * @property {(game: number, sampleRate: number) => void} listen
 * @property {(game: number, seconds: number) => void} pass_time
 * @property {(game: number, code: number, size: number, label: number) => number} press_key
 * @property {(game: number, code: number, size: number) => void} release_key
 * @property {(game: number) => void} release_keys
 * @property {(pressed: number, across: number, down: number) => number} keys_of_gamepad
 * @property {(game: number, keys: number) => void} hold
 */

/** The touch buttons are named with the letters of a `.keys` file, which are in the order of their bits. */
const KEY_LETTERS = "LRUDABC1234";

const LONGEST_KEY_CODE = 32;
const SOUND_LEAD_SECONDS = 0.05;
const MOST_SOUND_LEAD_SECONDS = 0.2;

/** @type {Player} */
let player;
let game = 0;

/** @type {(selector: string) => HTMLElement} */
const element = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** @type {(at: number, size: number) => string} */
const textAt = (at, size) => new TextDecoder().decode(new Uint8Array(player.memory.buffer, at, size));

/** @type {(bytes: Uint8Array, at?: number) => [number, number]} */
const pass = (bytes, at = player.reserve(bytes.length)) => {
    new Uint8Array(player.memory.buffer).set(bytes, at);
    return [at, bytes.length];
};

/** @type {(selector: string) => Promise<Uint8Array>} */
const unpack = async (selector) => {
    const packed = Uint8Array.from(atob(element(selector).innerText), (letter) => letter.charCodeAt(0));
    const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
    return new Uint8Array(await new Response(stream).arrayBuffer());
};

// ---- Canvas ----

const canvas = /** @type {HTMLCanvasElement} */ (element("canvas"));
const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

/** Each of the game's pixels covers a whole number of the screen's. */
function fitCanvas() {
    const room = element("#stage").getBoundingClientRect();
    const most = Math.min(room.width / canvas.width, room.height / canvas.height) * devicePixelRatio;
    const scale = (most < 1 ? most : Math.floor(most)) / devicePixelRatio;
    canvas.style.width = `${canvas.width * scale}px`;
    canvas.style.height = `${canvas.height * scale}px`;
}

/** @type {(at: number, width: number, height: number) => void} */
const showPicture = (at, width, height) => {
    if (canvas.width !== width || canvas.height !== height) {
        Object.assign(canvas, { width, height });
        fitCanvas();
    }
    const pixels = new Uint8ClampedArray(player.memory.buffer, at, width * height * 4);
    context.putImageData(new ImageData(pixels, width), 0, 0);
};

/** @type {(text: string) => void} */
const showNotice = (text) => {
    element("#notice").textContent = text;
};

function setUpCanvas() {
    new ResizeObserver(fitCanvas).observe(element("#stage"));
    const button = element("#full-screen");
    button.hidden = !document.fullscreenEnabled;
    button.onclick = () => {
        button.blur();
        return document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
    };
}

// ---- Sound ----

/** @type {AudioContext | undefined} */
let audio;
let soundIsOn = true;
let soundEnds = 0;

/** @type {(at: number, count: number) => void} */
const playSound = (at, count) => {
    if (!audio || !soundIsOn || audio.state !== "running") return;
    if (soundEnds > audio.currentTime + MOST_SOUND_LEAD_SECONDS) return;
    if (soundEnds < audio.currentTime) {
        soundEnds = Math.ceil((audio.currentTime + SOUND_LEAD_SECONDS) * audio.sampleRate) / audio.sampleRate;
    }
    const buffer = audio.createBuffer(1, count, audio.sampleRate);
    const samples = new Int16Array(player.memory.buffer, at, count);
    buffer.copyToChannel(Float32Array.from(samples, (level) => level / 32768), 0);
    const source = new AudioBufferSourceNode(audio, { buffer });
    source.connect(audio.destination);
    source.start(soundEnds);
    soundEnds += buffer.duration;
};

/** Browsers allow sound only once the player has touched something. */
function wakeSound() {
    if (!audio) {
        audio = new AudioContext();
        player.listen(game, audio.sampleRate);
    }
    audio.resume();
}

function setUpSound() {
    for (const name of ["keydown", "pointerup", "gamepadconnected"]) addEventListener(name, wakeSound);
    const button = element("#sound");
    button.onclick = () => {
        soundIsOn = !soundIsOn;
        button.setAttribute("aria-pressed", String(soundIsOn));
        button.blur();
    };
}

// ---- Input ----

/** @type {Map<number, HTMLElement>} */
const touchedButtons = new Map();
let codeBuffer = 0;

const touchedLetters = () => [...touchedButtons.values()].map((button) => button.dataset.keys).join("");

/** @type {(pad: Gamepad | null) => number} */
const keysOfGamepad = (pad) => {
    if (!pad) return 0;
    const pressed = pad.buttons.reduce((bits, button, number) => bits | (Number(button.pressed) << number), 0);
    return player.keys_of_gamepad(pressed, pad.axes[0], pad.axes[1]);
};

/** @type {() => (Gamepad | null)[]} */
const gamepads = () => {
    try {
        return [...navigator.getGamepads()];
    } catch {
        return []; // A frame, or a page that is not secure, may be denied them.
    }
};

function sendButtons() {
    const touched = [...touchedLetters()].map((letter) => 1 << KEY_LETTERS.indexOf(letter));
    player.hold(game, [...touched, ...gamepads().map(keysOfGamepad)].reduce((all, keys) => all | keys, 0));
}

/** @type {(event: KeyboardEvent) => [number, number]} */
const passCode = (event) => pass(new TextEncoder().encode(event.code).subarray(0, LONGEST_KEY_CODE), codeBuffer);

/** @type {(event: KeyboardEvent) => void} */
const onKeyDown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target instanceof HTMLButtonElement) return;
    const label = event.key.length === 1 ? event.key.toLowerCase().charCodeAt(0) : 0;
    if (player.press_key(game, ...passCode(event), label)) event.preventDefault();
};

/**
 * A finger may slide from one button to the next.
 * @type {(event: PointerEvent) => void}
 */
const onPointer = (event) => {
    const under = event.buttons ? document.elementFromPoint(event.clientX, event.clientY) : null;
    if (under instanceof HTMLElement && under.dataset.keys) {
        touchedButtons.set(event.pointerId, under);
    } else {
        touchedButtons.delete(event.pointerId);
    }
    const held = touchedLetters();
    for (const button of document.querySelectorAll("[data-keys]")) {
        button.classList.toggle("held", held.includes(String(button.getAttribute("data-keys"))));
    }
    sendButtons();
};

function setUpInput() {
    document.body.classList.toggle("classic", Boolean(player.is_classic(game)));
    codeBuffer = player.reserve(LONGEST_KEY_CODE);
    window.onkeydown = onKeyDown;
    window.onkeyup = (event) => player.release_key(game, ...passCode(event));
    window.onpointerdown = window.onpointermove = window.onpointerup = window.onpointercancel = onPointer;
    window.onblur = () => player.release_keys(game);
    for (const part of ["#pad", "#buttons"]) element(part).oncontextmenu = () => false;
}

// ---- Storage ----

const saveName = `pulo:${document.title}`;

/**
 * Where storage is denied or full, the game plays on without it.
 * @type {(use: (storage: Storage) => string | null | void) => string}
 */
const withStorage = (use) => {
    try {
        return use(localStorage) || "";
    } catch {
        return "";
    }
};

/** @type {(storage: Storage, saved: string) => void} */
const setAside = (storage, saved) => {
    let number = 1;
    while (storage.getItem(`damaged-${number}-${saveName}`) !== null) ++number;
    storage.setItem(`damaged-${number}-${saveName}`, saved);
    storage.removeItem(saveName);
};

function startFromSave() {
    const saved = withStorage((storage) => storage.getItem(saveName));
    const isWhole = player.start(game, ...pass(new TextEncoder().encode(saved)));
    if (!isWhole) withStorage((storage) => setAside(storage, saved));
}

// ---- Start ----

/** A hidden page gets no animation frames, and the time that it was hidden for does not count. */
function runWithTheDisplay() {
    /** @type {number | undefined} */
    let last;
    document.addEventListener("visibilitychange", () => (last = undefined));
    /** @type {FrameRequestCallback} */
    const onFrame = (now) => {
        sendButtons();
        if (last !== undefined && !document.hidden) player.pass_time(game, (now - last) / 1000);
        last = now;
        requestAnimationFrame(onFrame);
    };
    requestAnimationFrame(onFrame);
}

async function main() {
    /** @type {Record<string, (first: number, second: number, third: number) => unknown>} */
    const page = {
        show_picture: showPicture,
        play_sound: playSound,
        store_saved: (at, size) => withStorage((storage) => storage.setItem(saveName, textAt(at, size))),
        show_fault: (at, size) => showNotice(`The game has stopped: ${textAt(at, size)}`),
    };
    // The C++ library can name system calls, which the player never makes.
    const system = new Proxy({}, { get: () => () => 0 });
    const imports = { page, wasi_snapshot_preview1: system };
    const { instance } = await WebAssembly.instantiate(await unpack("#player"), imports);
    player = /** @type {Player} */ (/** @type {unknown} */ (instance.exports));
    player._initialize();
    game = player.open_game(...pass(await unpack("#game")));
    if (!game) throw new Error("the page is damaged");
    startFromSave();
    setUpCanvas();
    setUpSound();
    setUpInput();
    runWithTheDisplay();
}

main().catch((error) => showNotice(`The game cannot start: ${error.message}`));
