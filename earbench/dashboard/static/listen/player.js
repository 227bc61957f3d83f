// Plays a trial's signals. They are channels of one buffer, with only one turned up, so a switch
// cannot slip. As in BS.1534, it fades out and then in, over 5 ms each.
//
// The signals come at the device's own rate, and start on whole samples. Otherwise the browser or
// the system would interpolate between samples, which dulls the top of the band.

const FADE_S = 0.005;
const FADE_STEPS = 8;
const LEAD_S = 0.05;
const FULL_SCALE = 2 ** 15;

let context = null;

/** Gives the one of `rates` to ask for, and whether the device's own is lower than them all. */
export function openDevice(rates) {
  // The larger buffers keep phones from crackling.
  const latencyHint = "playback";
  context = new AudioContext({ latencyHint });
  const own = context.sampleRate;
  if (!rates.includes(own)) {
    context.close();
    context = new AudioContext({ latencyHint, sampleRate: rates[0] });
  }
  return { rate: context.sampleRate, isNarrow: own < Math.min(...rates) };
}

/** A trial's bytes as signals, each a list of its channels' samples. */
export function signalsIn(bytes, { signals, channels }) {
  const samples = Float32Array.from(new Int16Array(bytes), (step) => step / FULL_SCALE);
  const frames = samples.length / (signals * channels);
  const row = (index) => samples.subarray(index * frames, (index + 1) * frames);
  return Array.from({ length: signals }, (_, signal) =>
    Array.from({ length: channels }, (_, channel) => row(signal * channels + channel)),
  );
}

/** One signal, of several in turn with a pause between. */
export function inTurn(signals, pauseFrames) {
  const step = signals[0][0].length + pauseFrames;
  return signals[0].map((_, channel) => {
    const joined = new Float32Array(signals.length * step - pauseFrames);
    signals.forEach((signal, place) => joined.set(signal[channel], place * step));
    return joined;
  });
}

export class Player {
  #signals;
  #rate = context.sampleRate;
  #run = null;
  /** When the last scheduled fade ends. */
  #settled = 0;

  constructor(signals) {
    this.#signals = signals;
    this.seconds = signals[0][0].length / this.#rate;
  }

  /** The signal that is playing, or null. */
  get playing() {
    return this.#run?.signal ?? null;
  }

  /** Seconds of sound since the last start. It stands still if the device does. */
  get elapsed() {
    return this.#run ? Math.max(context.currentTime - this.#run.at, 0) : 0;
  }

  get position() {
    return this.#run ? this.#run.from + (this.elapsed % this.#run.source.buffer.duration) : 0;
  }

  /** Plays once and calls `onEnd`, or goes round `loop`, a start and an end in seconds. */
  start(signal, { loop = null, onEnd = null } = {}) {
    wake();
    this.stop();
    const [from, to] = loop ?? [0, this.seconds];
    const buffer = this.#buffer(Math.round(from * this.#rate), Math.round(to * this.#rate), loop);
    const source = new AudioBufferSourceNode(context, { buffer, loop: Boolean(loop) });
    const gains = this.#connect(source, signal);
    const run = (this.#run = { source, gains, signal, from, at: this.#nextMoment() });
    source.onended = () => {
      for (const gain of gains) gain.disconnect();
      if (run !== this.#run) return;
      this.#run = null;
      onEnd?.();
    };
    source.start(run.at);
    this.#settled = run.at;
  }

  switchTo(signal) {
    const run = this.#run;
    this.#fade(run.gains[run.signal], this.#nextMoment(), 0);
    this.#fade(run.gains[signal], this.#settled, 1);
    run.signal = signal;
  }

  stop() {
    const run = this.#run;
    if (!run) return;
    this.#run = null;
    this.#fade(run.gains[run.signal], this.#nextMoment(), 0);
    run.source.stop(this.#settled);
  }

  #nextMoment() {
    const lead = Math.max(LEAD_S, 2 * context.baseLatency);
    return Math.ceil(Math.max(context.currentTime + lead, this.#settled) * this.#rate) / this.#rate;
  }

  /** A raised cosine in straight pieces, since browsers refuse curves that touch other events. */
  #fade({ gain }, at, target) {
    gain.setValueAtTime(1 - target, at);
    for (let step = 1; step <= FADE_STEPS; step++) {
      const share = step / FADE_STEPS;
      gain.linearRampToValueAtTime(rising(target ? share : 1 - share), at + share * FADE_S);
    }
    this.#settled = at + FADE_S;
  }

  #buffer(first, end, hasFades) {
    const rows = this.#signals.flat().map((row) => row.slice(first, end));
    const [{ length }] = rows;
    const buffer = new AudioBuffer({
      length,
      numberOfChannels: rows.length,
      sampleRate: this.#rate,
    });
    const fade = hasFades ? Math.round(FADE_S * this.#rate) : 0;
    rows.forEach((row, channel) => {
      for (let frame = 0; frame < fade; frame++) {
        row[frame] *= rising(frame / fade);
        row[length - 1 - frame] *= rising(frame / fade);
      }
      buffer.copyToChannel(row, channel);
    });
    return buffer;
  }

  #connect(source, audible) {
    const numberOfOutputs = source.buffer.numberOfChannels;
    const splitter = source.connect(new ChannelSplitterNode(context, { numberOfOutputs }));
    return this.#signals.map(({ length: channels }, signal) => {
      const merger = new ChannelMergerNode(context, { numberOfInputs: channels });
      for (let channel = 0; channel < channels; channel++) {
        splitter.connect(merger, signal * channels + channel, channel);
      }
      const gain = merger.connect(new GainNode(context, { gain: signal === audible ? 1 : 0 }));
      gain.connect(context.destination);
      return gain;
    });
  }
}

/** Browsers allow sound only from a key press or a tap. */
function wake() {
  // Or an iPhone's silent switch mutes the page.
  if (navigator.audioSession) navigator.audioSession.type = "playback";
  context.resume();
}

function rising(share) {
  return Math.sin((share * Math.PI) / 2) ** 2;
}
