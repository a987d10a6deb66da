// Plays the speaker's commands through Web Audio.

const MAX_VOICES = 32;
const VIBRATION_MILLISECONDS = 400;
const FADE_SMOOTHING = 0.008; // seconds; a fade arrives as a step in each frame, which would buzz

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

  /**
   * The arguments are the fields of the speaker's `Command`, and whether it is the music's. With a `serial` it is for
   * one play, and otherwise for every play with its `id`.
   */
  handle(action, id, path, volume, loop, isMusic, serial = 0, pitch = 1, pan = 0, fade = 1) {
    if (action === "vibrate") navigator.vibrate?.(VIBRATION_MILLISECONDS);
    if (!this.#context) return;
    if (action === "play") {
      return this.#play({ id, serial, sound: this.#sounds[path], volume, loop, isMusic, pitch, pan, fade });
    }
    if (action === "master_volume") this.#master.gain.value = volume;
    for (const voice of this.#voices) {
      if (voice.id !== id) continue;
      if (action === "volume" && voice.loop === loop) this.#setVolume(voice, volume);
      if (action === "pause") this.#pause(voice);
      if (action === "resume" && voice.paused) this.#start(voice);
      if (serial && voice.serial !== serial) continue;
      if (action === "stop") this.#remove(voice);
      if (action === "fade") this.#setFade(voice, fade);
      if (action === "tune") this.#tune(voice, pitch, pan);
    }
  }

  #setVolume(voice, volume) {
    voice.volume = volume;
    voice.gain.gain.value = volume;
  }

  #setFade(voice, fade) {
    voice.fade = fade;
    voice.fader.gain.setTargetAtTime(fade, this.#context.currentTime, FADE_SMOOTHING);
  }

  #tune(voice, pitch, pan) {
    this.#notePosition(voice, this.#context);
    voice.pitch = pitch;
    voice.pan = pan;
    if (voice.source) voice.source.playbackRate.value = pitch;
    this.#route(voice);
  }

  /** Makes the voice's nodes: its volume, its fade and then its pan. */
  #connect(voice) {
    const stereo = { channelCount: 2, channelCountMode: "explicit" };
    voice.gain = new GainNode(this.#context, { gain: voice.volume });
    voice.fader = new GainNode(this.#context, { gain: voice.fade, ...stereo });
    voice.gain.connect(voice.fader);
    voice.output = voice.fader;
    voice.output.connect(this.#master);
    voice.sides = null;
    this.#route(voice);
  }

  /** Panning turns down the far side, as the window does. A StereoPannerNode would change the loudness too. */
  #route(voice) {
    if (!voice.sides && !voice.pan) return;
    if (!voice.sides) {
      const splitter = new ChannelSplitterNode(this.#context, { numberOfOutputs: 2 });
      voice.output = new ChannelMergerNode(this.#context, { numberOfInputs: 2 });
      voice.sides = [new GainNode(this.#context), new GainNode(this.#context)];
      voice.sides.forEach((side, channel) => splitter.connect(side, channel).connect(voice.output, 0, channel));
      voice.fader.disconnect();
      voice.fader.connect(splitter);
      voice.output.connect(this.#master);
    }
    voice.sides[0].gain.value = Math.min(1 - voice.pan, 1);
    voice.sides[1].gain.value = Math.min(1 + voice.pan, 1);
  }

  #notePosition(voice, context) {
    if (voice.source) voice.position += (context.currentTime - voice.startedAt) * voice.pitch;
    voice.startedAt = context.currentTime;
  }

  #connectMaster(gain) {
    this.#master = new GainNode(this.#context, { gain });
    this.#master.connect(this.#context.destination);
  }

  /** Carries the music and the loops on in a new context, from where they stopped. */
  #moveFrom(old) {
    this.#connectMaster(this.#master.gain.value);
    for (const voice of this.#voices) {
      this.#notePosition(voice, old);
      voice.source = null;
      this.#connect(voice);
      if (voice.paused) continue;
      if (voice.loop || voice.isMusic) this.#start(voice);
      else this.#remove(voice);
    }
  }

  #play(play) {
    const { sound, loop, isMusic } = play;
    if (!sound) return;
    this.#running.want();
    // Until a tap nothing is heard. Music and loops wait for that, but effects must not pile up.
    if (!loop && !isMusic && !this.#running.isRunning) return;
    const effects = [...this.#voices].filter((voice) => !voice.loop && !voice.isMusic);
    if (effects.length >= MAX_VOICES) this.#remove(effects[0]);
    const voice = { ...play, source: null, position: 0, startedAt: 0, paused: false };
    this.#connect(voice);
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
    const source = new AudioBufferSourceNode(this.#context, { buffer, loop: voice.loop, playbackRate: voice.pitch });
    Object.assign(source, { loopStart, loopEnd: loopStart + duration });
    source.onended = () => voice.source === source && this.#remove(voice);
    source.connect(voice.gain);
    if (voice.loop) source.start(0, loopStart + (voice.position % duration));
    else source.start(0, loopStart + voice.position, Math.max(duration - voice.position, 0));
    Object.assign(voice, { source, startedAt: this.#context.currentTime });
  }

  #pause(voice) {
    this.#notePosition(voice, this.#context);
    voice.source?.stop();
    Object.assign(voice, { source: null, paused: true });
  }

  #remove(voice) {
    this.#pause(voice);
    voice.output.disconnect();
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
