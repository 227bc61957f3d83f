// The player's controls above the timeline. The window in view lives in the address.

import { choose } from "../address.js";
import { get } from "../api.js";
import { catalogue } from "../catalogue.js";
import { h, replace } from "../dom.js";
import { report } from "../embedded.js";
import { clock } from "../format.js";
import { checkbox, segmented } from "../parts/controls.js";
import { apiDownload, downloadMenu } from "../parts/downloads.js";
import { failure, footnote } from "../parts/notices.js";
import { Slot, panel } from "../parts/panel.js";
import { eventLane } from "./events.js";
import { diagnosticsOf, isStereo, partChoosers, partIn } from "./parts.js";
import { Player } from "./player.js";
import { Timeline } from "./timeline.js";

const SIDES = [
  ["reference", "Reference"],
  ["degraded", "Degraded"],
];
const SHORTEST_WINDOW_S = 0.1;
const SEEK_SHARE = 0.05;
const AROUND_EVENT_S = 0.75;

export class ListeningPanel {
  #path;
  #item;
  #player;
  #timeline = null;
  #query = null;
  #part = {};
  #wanted = null;
  #isMatched = false;
  #isSolo = false;
  #choosers = h("div.choosers");
  #picture = new Slot();
  #trouble = h("div.outcome");
  #clock = h("span.clock");
  #play = h("button.primary.play", { onclick: () => this.#player.toggle() }, "Play");
  #sides = segmented("Signal", SIDES, "degraded", (side) => this.#listenTo(side));
  #downloads = h("div");

  constructor(path, item, signal) {
    this.#path = path;
    this.#item = item;
    this.#player = new Player(path, {
      onMove: () => this.#showPosition(),
      onFailure: (error) => replace(this.#trouble, failure(error)),
    });
    this.element = panel({
      title: "Listen",
      about: item.reference && "Aligned as it was scored. Switching leaves no gap.",
      tools: [!report && this.#zoomButtons(), this.#downloads],
      body: [this.#transport(), this.#trouble, this.#picture.element, this.#keys()],
    });
    this.#play.disabled = true;
    this.#listenTo("degraded");
    addEventListener("keydown", (event) => this.#onKey(event), { signal });
    signal.addEventListener("abort", () => this.#player.close());
  }

  update(query) {
    const part = partIn(this.#item, query);
    if (JSON.stringify(part) !== JSON.stringify(this.#part)) {
      replace(this.#choosers, partChoosers(this.#item, this.#path, part));
    }
    this.#part = part;
    this.#query = { start_s: query.get("start_s"), end_s: query.get("end_s"), ...part };
    this.#picture.show(this.#query, async (asked) => {
      const pictures = await get([...this.#path, "spectrograms"], asked);
      if (JSON.stringify(asked) !== JSON.stringify(this.#query)) return null;
      this.#timeline = new Timeline(pictures, {
        hasReference: Boolean(this.#item.reference),
        phones: () => get([...this.#path, "phones"], asked),
        onSeek: (seconds) => this.#player.seek(seconds),
        onSelect: (start, end) => this.#showWindow((start + end) / 2, end - start),
      });
      this.#markEvents(pictures, part);
      this.#matchLevel(this.#isMatched);
      this.#player.setSource(this.#source());
      this.#player.setWindow(pictures);
      if (this.#wanted !== null) this.#player.seek(this.#wanted);
      this.#wanted = null;
      this.#play.disabled = false;
      replace(this.#downloads, this.#downloadMenu(pictures, asked));
      return this.#timeline.element;
    });
  }

  /** Shows an event in its channel and play, ready to be heard from just before it. */
  jumpTo({ start_s, end_s, channel, play }) {
    if (!this.#timeline) return;
    const { seconds } = this.#timeline.pictures;
    const start = Math.max(Math.min(start_s, seconds) - AROUND_EVENT_S, 0);
    const end = Math.min(Math.max(end_s, 0) + AROUND_EVENT_S, seconds);
    const part = "channel" in this.#part ? { channel, play } : {};
    const window = report ? {} : { start_s: start.toFixed(3), end_s: end.toFixed(3) };
    this.#player.seek(start);
    const before = location.hash;
    choose({ ...part, ...window });
    // The player keeps to the present window, so a new one seeks again.
    this.#wanted = location.hash === before ? null : start;
    this.element.scrollIntoView({ block: "nearest" });
  }

  #markEvents(pictures, { channel = 0, play = 0 }) {
    const events = this.#item.events?.filter(
      (each) => each.channel === channel && each.play === play,
    );
    if (!events?.length) return;
    this.#timeline.element.prepend(eventLane(pictures, events, (event) => this.jumpTo(event)));
  }

  #transport() {
    return h(
      "div.transport",
      {},
      this.#play,
      this.#item.reference && this.#sides,
      this.#clock,
      checkbox("Loop", (isOn) => this.#player.setLooping(isOn)),
      this.#item.reference && checkbox("Match level", (isOn) => this.#matchLevel(isOn)),
      this.#choosers,
      isStereo(this.#item) && !report && checkbox("Solo", (isOn) => this.#solo(isOn)),
    );
  }

  /** Stereo is heard as stereo, whichever channel is shown. */
  #source() {
    const isBoth = isStereo(this.#item) && !this.#isSolo;
    return isBoth ? { stereo: true, play: this.#part.play } : this.#part;
  }

  #solo(isOn) {
    this.#isSolo = isOn;
    this.#player.setSource(this.#source());
    if (this.#player.isPlaying) this.#player.seek(this.#player.position);
  }

  #zoomButtons() {
    const button = (label, text, onclick) =>
      h("button", { "aria-label": label, title: label, onclick }, text);
    return h(
      "div.joined",
      {},
      button("Earlier", "‹", () => this.#pan(-1)),
      button("Zoom out", "−", () => this.#zoom(2)),
      button("Zoom in", "+", () => this.#zoom(1 / 2)),
      button("Later", "›", () => this.#pan(1)),
      h("button", { onclick: () => choose({ start_s: null, end_s: null }) }, "Whole"),
    );
  }

  #keys() {
    const zooming = report ? "" : " Drag across the picture, or press + and −, to zoom.";
    const stereo = isStereo(this.#item) ? " Both channels play, and the chosen one is shown." : "";
    const switching = this.#item.reference ? " X switches," : "";
    return footnote(
      `Space plays,${switching} and the arrow keys or a click seek.${zooming}${stereo}`,
    );
  }

  #downloadMenu({ start_s, end_s }, asked) {
    const { name, reference, degraded } = this.#item;
    return downloadMenu(
      {
        label: "Spectrograms as PNG",
        file: `${name}.png`,
        content: () => this.#timeline.toImage(),
      },
      end_s <= start_s + catalogue.longest_excerpt_s &&
        apiDownload("This window, aligned", `${name}.wav`, [...this.#path, "audio"], asked),
      reference && apiDownload("The reference file", reference.name, ["audio", reference.sha256]),
      apiDownload("The degraded file", degraded.name, ["audio", degraded.sha256]),
    );
  }

  #listenTo(side) {
    this.#player.listenTo(side);
    this.#sides.querySelector(`[value=${side}]`).checked = true;
    this.element.dataset.side = side;
  }

  #matchLevel(isOn) {
    this.#isMatched = isOn;
    const boostDb = isOn ? -(diagnosticsOf(this.#item, this.#part)?.gain_db ?? 0) : 0;
    this.#player.setBoost(boostDb);
    this.#timeline?.paint(boostDb);
  }

  #showPosition() {
    const { position, isPlaying } = this.#player;
    this.#play.textContent = isPlaying ? "Pause" : "Play";
    this.#clock.textContent = `${clock(position)} / ${clock(this.#timeline.pictures.seconds)}`;
    this.#timeline.showPosition(position);
    if (isPlaying) replace(this.#trouble);
  }

  #zoom(factor) {
    if (!this.#timeline) return;
    const { start_s, end_s } = this.#timeline.pictures;
    const { position } = this.#player;
    const middle = position > start_s ? position : (start_s + end_s) / 2;
    this.#showWindow(middle, factor * (end_s - start_s));
  }

  #pan(sign) {
    if (!this.#timeline) return;
    const { start_s, end_s } = this.#timeline.pictures;
    this.#showWindow((start_s + end_s + sign * (end_s - start_s)) / 2, end_s - start_s);
  }

  #showWindow(middle, wanted) {
    if (report) return;
    const { seconds } = this.#timeline.pictures;
    const length = Math.max(wanted, SHORTEST_WINDOW_S);
    const start = Math.max(Math.min(middle - length / 2, seconds - length), 0);
    if (length >= seconds) choose({ start_s: null, end_s: null });
    else choose({ start_s: start.toFixed(3), end_s: (start + length).toFixed(3) });
  }

  #onKey(event) {
    if (!this.#timeline || event.ctrlKey || event.metaKey || event.altKey) return;
    const { start_s, end_s } = this.#timeline.pictures;
    const seek = (sign) =>
      this.#player.seek(this.#player.position + sign * SEEK_SHARE * (end_s - start_s));
    const unless = (selector, action) => !event.target.closest(selector) && action;
    const action = {
      " ": unless("button, summary, [type=checkbox]", () => this.#player.toggle()),
      x:
        this.#item.reference &&
        (() => this.#listenTo(this.element.dataset.side === "degraded" ? "reference" : "degraded")),
      arrowleft: unless("[type=radio], .table", () => seek(-1)),
      arrowright: unless("[type=radio], .table", () => seek(1)),
      "+": () => this.#zoom(1 / 2),
      "=": () => this.#zoom(1 / 2),
      "-": () => this.#zoom(2),
    }[event.key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    action();
  }
}
