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
 * @property {(game: number, keys: number, typed: number, size: number) => void} hold
 */

/** A game's keys are written with the letters of a `.keys` file, which are in the order of their bits. */
const KEY_LETTERS = "LRUDABC1234";

/** @type {Record<string, string>} */
const KEYBOARD = {
    ArrowLeft: "L", ArrowRight: "R", ArrowUp: "U", ArrowDown: "D",
    Space: "A", Digit1: "1", Digit2: "2", Digit3: "3", Digit4: "4",
};

/**
 * An MPAGD game has its own use for these.
 * @type {Record<string, string>}
 */
const SECOND_KEYBOARD = {
    KeyA: "L", KeyD: "R", KeyW: "U", KeyS: "D",
    KeyZ: "A", KeyX: "B", ShiftLeft: "B", ShiftRight: "B", Enter: "C", NumpadEnter: "C",
};

/** @type {Record<string, string>} */
const SPECTRUM_KEYS = { Space: " ", Enter: "\r", ShiftLeft: "^", ShiftRight: "$" };

/** By the buttons of the standard gamepad. */
const GAMEPAD = ["A", "B", "B", "1", "", "", "", "", "", "C", "", "", "U", "D", "L", "R"];
const STICK_THRESHOLD = 0.5;

const SPECTRUM_KEY_COUNT = 40;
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

/** @type {Set<string>} */
const heldCodes = new Set();
/** @type {Map<number, HTMLElement>} */
const touchedButtons = new Map();
let isClassic = false;
let typedBuffer = 0;

/** @type {(code: string) => string} */
const lettersOfCode = (code) => KEYBOARD[code] || (!isClassic && SECOND_KEYBOARD[code]) || "";

/** @type {(code: string) => string} */
const spectrumKeyOfCode = (code) => SPECTRUM_KEYS[code] || (/^(Key|Digit).$/.test(code) ? code.slice(-1) : "");

/** @type {(pad: Gamepad | null) => string} */
const lettersOfGamepad = (pad) => {
    if (!pad) return "";
    /** @type {(axis: number, ends: string) => string} */
    const tilt = (axis, ends) => (Math.abs(pad.axes[axis]) > STICK_THRESHOLD ? ends[Number(pad.axes[axis] > 0)] : "");
    const pressed = GAMEPAD.filter((_, button) => button < pad.buttons.length && pad.buttons[button].pressed);
    return pressed.join("") + tilt(0, "LR") + tilt(1, "UD");
};

/** @type {() => (Gamepad | null)[]} */
const gamepads = () => {
    try {
        return [...navigator.getGamepads()];
    } catch {
        return []; // A frame, or a page that is not secure, may be denied them.
    }
};

function sendKeys() {
    const letters = [
        ...[...heldCodes].map(lettersOfCode),
        ...[...touchedButtons.values()].map((button) => button.dataset.keys),
        ...gamepads().map(lettersOfGamepad),
    ].join("");
    const keys = [...letters].reduce((bits, letter) => bits | (1 << KEY_LETTERS.indexOf(letter)), 0);
    const typed = new TextEncoder().encode([...heldCodes].map(spectrumKeyOfCode).join(""));
    player.hold(game, keys, ...pass(typed, typedBuffer));
}

/** @type {(event: KeyboardEvent) => void} */
const onKey = (event) => {
    const isDown = event.type === "keydown";
    if (isDown && (event.ctrlKey || event.metaKey || event.altKey || event.target instanceof HTMLButtonElement)) return;
    if (lettersOfCode(event.code)) event.preventDefault();
    heldCodes[isDown ? "add" : "delete"](event.code);
    sendKeys();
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
    const held = [...touchedButtons.values()].map((button) => button.dataset.keys).join("");
    for (const button of document.querySelectorAll("[data-keys]")) {
        button.classList.toggle("held", held.includes(String(button.getAttribute("data-keys"))));
    }
    sendKeys();
};

function setUpInput() {
    isClassic = Boolean(player.is_classic(game));
    document.body.classList.toggle("classic", isClassic);
    typedBuffer = player.reserve(SPECTRUM_KEY_COUNT);
    window.onkeydown = window.onkeyup = onKey;
    window.onpointerdown = window.onpointermove = window.onpointerup = window.onpointercancel = onPointer;
    window.onblur = () => heldCodes.clear();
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

function startFromSave() {
    const saved = withStorage((storage) => storage.getItem(saveName));
    const isWhole = player.start(game, ...pass(new TextEncoder().encode(saved)));
    if (!isWhole) withStorage((storage) => storage.setItem(`damaged-${saveName}`, saved));
}

// ---- Start ----

/** A hidden page gets no animation frames, and the time that it was hidden for does not count. */
function runWithTheDisplay() {
    /** @type {number | undefined} */
    let last;
    document.addEventListener("visibilitychange", () => (last = undefined));
    /** @type {FrameRequestCallback} */
    const onFrame = (now) => {
        sendKeys();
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
