// Plays the speaker's commands through Web Audio.

import { onGesture } from "./input.js";

const MAX_VOICES = 32;
const VIBRATION_MILLISECONDS = 400;

/**
 * Where the original sound begins in a decoded buffer. An MP3 has a margin around it (see sounds.py), and a decoder
 * that does not trim the encoder's padding gives a longer buffer with a delay at its start.
 */
export function startOf(buffer, { duration, margin, delay }) {
  return margin + (buffer.duration > duration + 2 * margin + delay / 2 ? delay : 0);
}

export class AudioOutput {
  #context = window.AudioContext ? new AudioContext() : null;
  #master = this.#context?.createGain();
  #buffers = new Map();
  #voices = new Set();
  #audible = true;
  #sounds;
  #read;
  #warn;

  /** `sounds` maps the game's path of a sound to {file, duration, margin, delay}. `read(file)` gives its bytes. */
  constructor(sounds, read, warn) {
    [this.#sounds, this.#read, this.#warn] = [sounds, read, warn];
    if (!this.#context) return;
    this.#master.connect(this.#context.destination);
    onGesture(() => this.setAudible(this.#audible)); // at first, and again after a phone call
    for (const sound of Object.values(sounds)) if (!sound.margin) this.#decode(sound);
  }

  setAudible(audible) {
    this.#audible = audible;
    (audible ? this.#context?.resume() : this.#context?.suspend())?.catch(() => {});
  }

  /** The arguments are the fields of the speaker's `Command`. */
  handle(action, id, path, volume, loop) {
    if (action === "vibrate") navigator.vibrate?.(VIBRATION_MILLISECONDS);
    if (!this.#context) return;
    if (action === "play") return this.#play(id, this.#sounds[path], volume, loop);
    if (action === "master_volume") this.#master.gain.value = volume;
    for (const voice of this.#voices) {
      if (voice.id !== id) continue;
      if (action === "stop") this.#remove(voice);
      if (action === "volume" && voice.loop) voice.gain.gain.value = volume;
      if (action === "pause") this.#pause(voice);
      if (action === "resume" && voice.paused) this.#start(voice);
    }
  }

  #play(id, sound, volume, loop) {
    // Until the first tap nothing is heard. Music waits for that, but effects must not pile up.
    if (!sound || (this.#context.state !== "running" && !loop && !sound.margin && !this.#isStarting())) return;
    const effects = [...this.#voices].filter((voice) => !voice.loop);
    if (effects.length >= MAX_VOICES) this.#remove(effects[0]);
    const gain = new GainNode(this.#context, { gain: volume });
    gain.connect(this.#master);
    const voice = { id, sound, loop, gain, source: null, position: 0, startedAt: 0, paused: false };
    this.#voices.add(voice);
    this.#start(voice);
  }

  #isStarting() {
    return this.#audible && navigator.userActivation?.isActive;
  }

  async #start(voice) {
    voice.paused = false;
    const buffer = await this.#decode(voice.sound);
    if (!buffer) this.#remove(voice);
    if (!this.#voices.has(voice) || voice.paused || voice.source) return;
    const { duration } = voice.sound;
    const loopStart = startOf(buffer, voice.sound);
    const source = new AudioBufferSourceNode(this.#context, { buffer, loop: voice.loop });
    Object.assign(source, { loopStart, loopEnd: loopStart + duration });
    source.onended = () => voice.source === source && this.#remove(voice);
    source.connect(voice.gain);
    if (voice.loop) source.start(0, loopStart + (voice.position % duration));
    else source.start(0, loopStart + voice.position, Math.max(duration - voice.position, 0));
    Object.assign(voice, { source, startedAt: this.#context.currentTime });
  }

  #pause(voice) {
    if (voice.source) voice.position += this.#context.currentTime - voice.startedAt;
    voice.source?.stop();
    Object.assign(voice, { source: null, paused: true });
  }

  #remove(voice) {
    this.#pause(voice);
    voice.gain.disconnect();
    this.#voices.delete(voice);
    // Decoded music takes some 20 MB a minute, so only what is playing is kept.
    const isPlaying = [...this.#voices].some((other) => other.sound === voice.sound);
    if (voice.sound.duration > 10 && !isPlaying) this.#buffers.delete(voice.sound);
  }

  #decode(sound) {
    if (!this.#buffers.has(sound)) {
      const decoding = this.#context.decodeAudioData(this.#read(sound.file).buffer);
      this.#buffers.set(
        sound,
        decoding.catch((error) => this.#warn(`This browser cannot decode ${sound.file}: ${error}`)),
      );
    }
    return this.#buffers.get(sound);
  }
}
