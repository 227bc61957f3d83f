// Plays both signals at once, as the channels of one buffer, with only one of them turned up.
// Switching therefore cannot slip or leave a gap. Audio is fetched a chunk ahead of the ear.

import { request } from "../api.js";

const SIDES = ["reference", "degraded"];
const CHUNK_S = 20;
const KEPT_CHUNKS = 4;
const LEAD_S = 0.03;
// Long enough to avoid a click, and too short to be heard as a fade.
const FADE_S = 0.003;

export class Player {
  #listeners;
  #window = null;
  #graph = null;
  #source = null;
  #chunks = new Map();
  #fetching = 0;
  /** While playing, the pieces that are sounding or queued. Each start makes a new list. */
  #queue = null;
  #resting = 0;
  #side = "degraded";
  #boostDb = 0;
  #isLooping = false;

  constructor(listeners) {
    this.#listeners = listeners;
  }

  get isPlaying() {
    return this.#queue !== null;
  }

  /** Whether it would be sounding, had the audio arrived. */
  get isWaiting() {
    const last = this.#queue?.at(-1);
    const endsAt = last ? last.at + last.until - last.from : -Infinity;
    return this.#fetching > 0 && this.isPlaying && endsAt < this.#graph.context.currentTime;
  }

  get position() {
    const now = this.#graph?.context.currentTime;
    const piece = this.#queue?.findLast((each) => each.at <= now);
    return piece ? Math.min(piece.from + now - piece.at, piece.until) : this.#resting;
  }

  /** Takes { start_s, end_s, rate }, and plays only within that. */
  setWindow(window) {
    const { position } = this;
    this.#window = window;
    this.seek(position < window.end_s ? position : window.start_s);
  }

  /**
   * An item's { path, query }, heard from the next start or seek. The degraded signal of a second
   * one, `against`, takes the reference's place, moved earlier by its `shift_s`.
   */
  setSource(source) {
    this.#source = source;
  }

  toggle() {
    if (this.isPlaying) this.#stopAt(this.position);
    else this.#start();
  }

  seek(seconds) {
    const wasPlaying = this.isPlaying;
    this.#stopAt(Math.min(Math.max(seconds, this.#window.start_s), this.#window.end_s));
    if (wasPlaying) this.#start();
  }

  listenTo(side) {
    this.#side = side;
    this.#setGains();
  }

  /** How much louder the degraded signal should be. The louder one is turned down to suit. */
  setBoost(decibels) {
    this.#boostDb = decibels;
    this.#setGains();
  }

  setLooping(isOn) {
    this.#isLooping = isOn;
    if (this.isPlaying) this.seek(this.position);
  }

  close() {
    this.#queue = null;
    this.#graph?.context.close();
  }

  async #start() {
    const queue = (this.#queue = []);
    try {
      if (this.#graph?.rate !== this.#window.rate) {
        this.#graph?.context.close();
        this.#graph = graphAt(this.#window.rate);
      }
      this.#setGains();
      this.#follow(queue);
      await this.#graph.context.resume();
      await this.#feed(queue);
      if (queue === this.#queue) this.#stopAt(this.#window.start_s);
    } catch (error) {
      // A chunk is fetched ahead of its turn, so the one before it can still play out.
      await queue.at(-1)?.ended;
      if (queue !== this.#queue) return;
      this.#stopAt(this.position);
      this.#listeners.onFailure(error);
    }
  }

  /** Keeps one piece queued behind the one that sounds, to start on the very next sample. */
  async #feed(queue) {
    const { context, inputs } = this.#graph;
    const { start_s, end_s } = this.#window;
    let from = this.#resting < end_s ? this.#resting : start_s;
    let at = 0;
    while (from < end_s) {
      const chunkStart = Math.floor(from / CHUNK_S) * CHUNK_S;
      const buffer = await this.#chunkAt(chunkStart);
      if (queue !== this.#queue) return;

      const until = Math.min(chunkStart + CHUNK_S, end_s);
      const onSample = (time) => Math.round(time * context.sampleRate) / context.sampleRate;
      from = onSample(from);
      at = Math.max(at, onSample(context.currentTime + LEAD_S));
      const source = new AudioBufferSourceNode(context, { buffer });
      source.connect(buffer.numberOfChannels > SIDES.length ? inputs.stereo : inputs.mono);
      source.start(at, from - chunkStart, Math.max(until - from, 0));
      const ended = new Promise((resolve) => (source.onended = resolve));
      queue.push({ source, at, from, until, ended });

      at = onSample(at + until - from);
      from = until >= end_s && this.#isLooping ? start_s : until;
      if (queue.length > 1) await queue[0].ended.then(() => queue.shift());
    }
    await queue.at(-1).ended;
  }

  async #chunkAt(start_s) {
    const source = this.#source;
    const key = JSON.stringify([source, start_s]);
    if (!this.#chunks.has(key)) {
      const buffer = await this.#decode(source, { start_s, end_s: start_s + CHUNK_S });
      if (source.against) {
        const window = shifted(
          { start_s, end_s: start_s + buffer.duration },
          source.against.shift_s,
        );
        replaceReference(buffer, await this.#decode(source.against, window));
      }
      if (this.#chunks.size >= KEPT_CHUNKS) this.#chunks.delete(this.#chunks.keys().next().value);
      this.#chunks.set(key, buffer);
    }
    return this.#chunks.get(key);
  }

  async #decode({ path, query }, window) {
    this.#fetching += 1;
    try {
      const response = await request([...path, "audio"], { ...query, ...window });
      return await this.#graph.context.decodeAudioData(await response.arrayBuffer());
    } finally {
      this.#fetching -= 1;
    }
  }

  #stopAt(seconds) {
    for (const { source } of this.#queue ?? []) source.stop();
    this.#queue = null;
    this.#resting = seconds;
    this.#listeners.onMove();
  }

  #follow(queue) {
    if (queue !== this.#queue) return;
    this.#listeners.onMove();
    requestAnimationFrame(() => this.#follow(queue));
  }

  #setGains() {
    const levelsDb = [Math.min(-this.#boostDb, 0), Math.min(this.#boostDb, 0)];
    // Firefox skips the part of a fade that its audio thread has passed, which would click.
    const wait = this.#queue?.length ? LEAD_S : 0;
    this.#graph?.gains.forEach(({ gain }, channel) => {
      const target = SIDES[channel] === this.#side ? 10 ** (levelsDb[channel] / 20) : 0;
      gain.setTargetAtTime(target, this.#graph.context.currentTime + wait, FADE_S);
    });
  }
}

/** The query for a window of another file, which need not reach as far. */
export function shifted({ start_s, end_s }, seconds) {
  return { start_s: start_s + seconds, end_s: end_s + seconds, pad: true };
}

function replaceReference(buffer, other) {
  for (let channel = 0; channel < buffer.numberOfChannels; channel += SIDES.length) {
    buffer.copyToChannel(other.getChannelData((channel + 1) % other.numberOfChannels), channel);
  }
}

/** At the item's own rate, since chunks that were resampled one by one would click at the joins. */
function graphAt(rate) {
  // Every browser must support rates of 8 to 96 kHz.
  const context = new AudioContext({ sampleRate: Math.min(Math.max(rate, 8000), 96000) });
  const mono = new ChannelSplitterNode(context, { numberOfOutputs: SIDES.length });
  // A stereo buffer holds both sides of the left channel, then both of the right.
  const stereo = new ChannelSplitterNode(context, { numberOfOutputs: 2 * SIDES.length });
  const gains = SIDES.map((_side, side) => {
    const gain = new GainNode(context, { gain: 0 });
    const ears = new ChannelMergerNode(context, { numberOfInputs: 2 });
    for (const ear of [0, 1]) stereo.connect(ears, ear * SIDES.length + side, ear);
    ears.connect(gain);
    mono.connect(gain, side).connect(context.destination);
    return gain;
  });
  return { rate, context, inputs: { mono, stereo }, gains };
}
