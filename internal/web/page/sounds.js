// The sounds that answer a scan. The clerk looks at the goods, and not at the screen.

/** Each tone is a pitch in hertz and a length in seconds. */
const tones = {
  ok: [[1320, 0.08]],
  warn: [
    [1320, 0.08],
    [880, 0.2],
  ],
  repeated: [
    [660, 0.06],
    [660, 0.06],
  ],
  unknown: [[440, 0.15]],
  bad: [[180, 0.5]],
};

/** @type {?AudioContext} A browser allows sound only after the user has pressed a key. */
let audio = null;

/** @param {keyof tones} kind */
export function play(kind) {
  audio ??= new AudioContext();
  audio.resume();
  let at = audio.currentTime;
  for (const [frequency, seconds] of tones[kind]) {
    const tone = new OscillatorNode(audio, { frequency, type: kind === "bad" ? "sawtooth" : "sine" });
    tone.connect(new GainNode(audio, { gain: 0.3 })).connect(audio.destination);
    tone.start(at);
    tone.stop(at + seconds);
    at += seconds + 0.05;
  }
}
