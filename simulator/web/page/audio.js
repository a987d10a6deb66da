// Plays the speaker's commands through Web Audio.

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
  #running;
  #master;
  #buffers = new Map();
  #voices = new Set();
  #sounds;
  #read;
  #warn;

  /**
   * `running` is a RunningContext. `sounds` maps the game's path of a sound to {file, duration, margin, delay}, and
   * `read(file)` gives its bytes.
   */
  constructor(running, sounds, read, warn) {
    this.#running = running;
    this.#sounds = sounds;
    this.#read = read;
    this.#warn = warn;
    if (!this.#context) return;
    this.#connectMaster(1);
    running.onreplaced = (old) => this.#moveFrom(old);
    for (const sound of Object.values(sounds)) if (!sound.margin) this.#decode(sound);
  }

  get #context() {
    return this.#running.context;
  }

  /** The arguments are the fields of the speaker's `Command`, and whether it is the music's. */
  handle(action, id, path, volume, loop, isMusic) {
    if (action === "vibrate") navigator.vibrate?.(VIBRATION_MILLISECONDS);
    if (!this.#context) return;
    if (action === "play") return this.#play(id, this.#sounds[path], volume, loop, isMusic);
    if (action === "master_volume") this.#master.gain.value = volume;
    for (const voice of this.#voices) {
      if (voice.id !== id) continue;
      if (action === "stop") this.#remove(voice);
      if (action === "volume" && voice.loop) voice.gain.gain.value = volume;
      if (action === "pause") this.#pause(voice);
      if (action === "resume" && voice.paused) this.#start(voice);
    }
  }

  #connectMaster(gain) {
    this.#master = new GainNode(this.#context, { gain });
    this.#master.connect(this.#context.destination);
  }

  /** Carries the music and the loops on in a new context, from where they stopped. */
  #moveFrom(old) {
    this.#connectMaster(this.#master.gain.value);
    for (const voice of this.#voices) {
      if (voice.source) voice.position += old.currentTime - voice.startedAt;
      voice.source = null;
      voice.gain = new GainNode(this.#context, { gain: voice.gain.gain.value });
      voice.gain.connect(this.#master);
      if (voice.paused) continue;
      if (voice.loop || voice.isMusic) this.#start(voice);
      else this.#remove(voice);
    }
  }

  #play(id, sound, volume, loop, isMusic) {
    if (!sound) return;
    this.#running.want();
    // Until a tap nothing is heard. Music and loops wait for that, but effects must not pile up.
    if (!loop && !isMusic && !this.#running.isRunning) return;
    const effects = [...this.#voices].filter((voice) => !voice.loop && !voice.isMusic);
    if (effects.length >= MAX_VOICES) this.#remove(effects[0]);
    const gain = new GainNode(this.#context, { gain: volume });
    gain.connect(this.#master);
    const voice = { id, sound, loop, isMusic, gain, source: null, position: 0, startedAt: 0, paused: false };
    this.#voices.add(voice);
    this.#start(voice);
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
