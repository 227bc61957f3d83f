// A player with its controls and keys, above the timeline that it plays.

import { h, replace } from "../dom.js";
import { clock } from "../format.js";
import { checkbox, segmented } from "../parts/controls.js";
import { failure } from "../parts/notices.js";
import { Slot } from "../parts/panel.js";
import { bindKeys } from "./keys.js";
import { Player } from "./player.js";

const SEEK_SHARE = 0.05;

export class Deck {
  /** Null until the first one has loaded. */
  timeline = null;
  player = new Player({
    onMove: () => this.#showState(),
    onFailure: (error) => replace(this.#trouble, failure(error)),
  });
  #turn = 0;
  #isLoading = false;
  #picture = new Slot();
  #trouble = h("div.outcome");
  #clock = h("span.clock");
  #status = h("span.status", { role: "status" });
  #play = h("button.primary.play", { disabled: true, onclick: () => this.player.toggle() }, "Play");
  #sides;

  /** `titles` name the { reference, degraded } sides, if there are two. `keys` are further ones. */
  constructor({ titles, controls, keys, signal }) {
    const listenTo = (side) => this.#listenTo(side);
    this.#sides = titles && segmented("Signal", Object.entries(titles), "degraded", listenTo);
    const transport = h(
      "div.transport",
      {},
      this.#play,
      this.#sides,
      h("div.readout", {}, this.#clock, this.#status),
      checkbox("Loop", (isOn) => this.player.setLooping(isOn)),
      controls,
    );
    this.element = h("div.deck", { tabindex: -1 }, transport, this.#trouble, this.#picture.element);
    listenTo("degraded");
    const ownKeys = {
      " ": () => this.#play.click(),
      x: titles && (() => listenTo(this.#isOnDegraded ? "reference" : "degraded")),
      arrowleft: () => this.#skip(-1),
      arrowright: () => this.#skip(1),
    };
    bindKeys(this.element, { ...ownKeys, ...keys }, signal);
    signal.addEventListener("abort", () => this.player.close());
  }

  /**
   * `load(inputs)` gives { timeline, source }, the latter as the player takes it.
   * `onShown` gets that, unless other inputs have come meanwhile.
   */
  show(inputs, load, onShown) {
    this.#picture.show(inputs, async () => {
      const turn = ++this.#turn;
      this.#setLoading(true);
      try {
        const loaded = await load(inputs);
        const { timeline, source } = loaded;
        if (turn !== this.#turn) return null;
        this.timeline = timeline;
        this.#play.disabled = false;
        this.player.setSource(source);
        this.player.setWindow(timeline.pictures);
        onShown(loaded);
        return timeline.element;
      } finally {
        if (turn === this.#turn) this.#setLoading(false);
      }
    });
  }

  get #isOnDegraded() {
    return this.element.dataset.side === "degraded";
  }

  #listenTo(side) {
    this.player.listenTo(side);
    this.element.dataset.side = side;
    if (this.#sides) this.#sides.querySelector(`[value=${side}]`).checked = true;
  }

  #skip(sign) {
    if (!this.timeline) return;
    const { start_s, end_s } = this.timeline.pictures;
    this.player.seek(this.player.position + sign * SEEK_SHARE * (end_s - start_s));
  }

  #setLoading(isLoading) {
    this.#isLoading = isLoading;
    this.#showState();
  }

  #showState() {
    const { position, isPlaying, isWaiting } = this.player;
    write(this.#play, isPlaying ? "Pause" : "Play");
    write(this.#status, this.#isLoading || isWaiting ? "Loading…" : "");
    if (isPlaying) replace(this.#trouble);
    if (!this.timeline) return;
    write(this.#clock, `${clock(position)} / ${clock(this.timeline.pictures.seconds)}`);
    this.timeline.showPosition(position);
  }
}

/** Only a change, since this runs at every frame and a screen reader reads each write. */
function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
