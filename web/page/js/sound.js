// Short tones for what happens in a game. They are made here, so the page fetches no sound.

import { toggle } from "./dom.js";
import { kept } from "./storage.js";

/** The pitch of each note, in hertz. */
const TUNES = {
  move: [330],
  start: [392, 523],
  win: [392, 494, 587],
  end: [330, 262],
  wrong: [147],
};
const NOTE_SECONDS = 0.11;
const VOLUME = 0.15;

/** @type {AudioContext | undefined} */
let audio;

const isOn = () => !kept.get("isSilent");

/** @param {keyof typeof TUNES} name */
export function sound(name) {
  // A browser plays nothing before the first press on a page, and would play it all then.
  if (!isOn() || !navigator.userActivation?.hasBeenActive) return;
  audio ??= new AudioContext();
  for (const [index, frequency] of TUNES[name].entries()) {
    const start = audio.currentTime + index * NOTE_SECONDS;
    const tone = new OscillatorNode(audio, { type: "triangle", frequency });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(VOLUME, start);
    volume.gain.exponentialRampToValueAtTime(0.001, start + NOTE_SECONDS);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + NOTE_SECONDS);
  }
}

export const soundToggle = () => toggle("Sound", isOn, () => kept.set("isSilent", isOn()));
