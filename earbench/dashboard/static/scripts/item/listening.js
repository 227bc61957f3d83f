// An item's player and timeline. The view lives in the address, and adds no step to Back.

import { chooseInPlace } from "../address.js";
import { canGet, get } from "../api.js";
import { catalogue } from "../catalogue.js";
import { h, replace } from "../dom.js";
import { report } from "../embedded.js";
import { checkbox, segmented } from "../parts/controls.js";
import { apiDownload, downloadMenu } from "../parts/downloads.js";
import { footnote } from "../parts/notices.js";
import { panel } from "../parts/panel.js";
import {
  CLOCKS,
  RECORDED,
  asRecorded,
  leftOut,
  recordedTime,
  secondsOn,
  whereHeard,
  windowAround,
} from "./clocks.js";
import { Deck } from "./deck.js";
import { eventLane, leftOutNotice } from "./events.js";
import { diagnosticsOf, heardPart, isStereo, partChoosers, partIn } from "./parts.js";
import { Timeline } from "./timeline.js";

const TITLES = { reference: "Reference", degraded: "Degraded" };
const SHORTEST_WINDOW_S = 0.1;
const WHOLE = { start_s: null, end_s: null };

export class ListeningPanel {
  #path;
  #item;
  #deck;
  /** What the address asks for, which may not have loaded yet. */
  #window = WHOLE;
  #part = null;
  #clock = null;
  /** Where to seek once it has. */
  #cue = null;
  #isMatched = false;
  #isSolo = false;
  #choosers = h("div.choosers");
  #notice = h("div");
  #downloads = h("div");

  constructor(path, item, signal) {
    this.#path = path;
    this.#item = item;
    const zoomIn = () => this.#zoom(1 / 2);
    this.#deck = new Deck({
      titles: item.reference && TITLES,
      controls: [
        item.reference && checkbox("Match level", (isOn) => this.#matchLevel(isOn)),
        isStereo(item) && !report && checkbox("Solo", (isOn) => this.#solo(isOn)),
        this.#choosers,
      ],
      keys: { "+": zoomIn, "=": zoomIn, "-": () => this.#zoom(2) },
      signal,
    });
    this.element = panel({
      title: "Listen",
      about:
        item.reference &&
        "Aligned is what was scored. As recorded is the whole file, with the reference moved to match.",
      tools: [!report && this.#zoomButtons(), this.#downloads],
      body: [this.#notice, this.#deck.element, this.#help()],
    });
  }

  update(query) {
    const part = partIn(this.#item, query);
    const clock = query.get("clock") === RECORDED && this.#hasClocks(part) ? RECORDED : null;
    const isSame = JSON.stringify([part, clock]) === JSON.stringify([this.#part, this.#clock]);
    this.#part = part;
    this.#clock = clock;
    this.#window = { start_s: query.get("start_s"), end_s: query.get("end_s") };
    if (!isSame) this.#drawChoosers();

    const asked = { ...this.#window, ...part, clock };
    this.#deck.show(
      asked,
      () => this.#load(asked),
      () => {
        this.#matchLevel(this.#isMatched);
        if (this.#cue !== null) this.#deck.player.seek(this.#cue);
        this.#cue = null;
        replace(this.#downloads, this.#downloadMenu(asked));
      },
    );
  }

  /** Shows an event or a sound where all of it is heard, ready to play from just before it. */
  jumpTo(place) {
    if (!this.#deck.timeline) return;
    const isPlaced = place.clock || !this.#hasClocks(this.#part);
    const {
      channel,
      play,
      clock = null,
      ...span
    } = isPlaced ? place : whereHeard(this.#item, place);
    const window = windowAround(span, this.#secondsOn(clock));
    const part = "channel" in this.#part ? { channel, play } : {};
    const before = location.hash;
    chooseInPlace({ ...part, ...(report ? {} : window), clock });
    if (location.hash === before) this.#deck.player.seek(Number(window.start_s));
    else this.#cue = Number(window.start_s);
    this.element.scrollIntoView({ block: "nearest" });
  }

  async #load(asked) {
    const pictures = await get([...this.#path, "spectrograms"], asked);
    const { clock, ...aligned } = asked;
    const timeline = new Timeline(pictures, {
      titles: this.#item.reference && TITLES,
      phones: !clock && (() => get([...this.#path, "phones"], aligned)),
      onSeek: (seconds) => this.#deck.player.seek(seconds),
      onSelect: (start, end) => this.#showWindow((start + end) / 2, end - start),
    });
    const marks = this.#marks();
    if (marks.length) timeline.element.prepend(eventLane(pictures, marks, this.jumpTo.bind(this)));
    return { timeline, source: this.#source() };
  }

  #marks() {
    const { channel = 0, play = 0 } = this.#part;
    const events = (this.#item.events ?? []).filter(
      (each) => each.channel === channel && (this.#clock || each.play === play),
    );
    if (!this.#clock) return events;
    const placed = events.map((event) => asRecorded(this.#item, event));
    return [...leftOut(this.#item, this.#part), ...placed];
  }

  #hasClocks(part) {
    const isAligned = this.#item.reference && this.#item.diagnostics;
    return isAligned && canGet([...this.#path, "spectrograms"], { ...part, clock: RECORDED });
  }

  #drawChoosers() {
    const hasClocks = this.#hasClocks(this.#part);
    replace(
      this.#choosers,
      hasClocks && segmented("View", CLOCKS, this.#clock ?? "", (to) => this.#setClock(to || null)),
      partChoosers(this.#item, this.#path, this.#part, { hasPlays: !this.#clock }),
    );
    const sounds = hasClocks && !this.#clock ? leftOut(this.#item, this.#part) : [];
    replace(this.#notice, leftOutNotice(sounds, this.jumpTo.bind(this)));
  }

  /** A zoomed view stays on the same speech. */
  #setClock(clock) {
    if (!this.#window.end_s) return chooseInPlace({ ...WHOLE, clock });
    const { middle, length } = this.#span();
    const delay = recordedTime(this.#item, this.#part, middle) - middle;
    this.#showWindow(middle + (clock ? delay : -delay), length, clock);
  }

  #source() {
    const part = this.#isSolo ? this.#part : heardPart(this.#item, this.#part);
    return { path: this.#path, query: { ...part, clock: this.#clock } };
  }

  #solo(isOn) {
    const { player } = this.#deck;
    this.#isSolo = isOn;
    player.setSource(this.#source());
    if (player.isPlaying) player.seek(player.position);
  }

  #matchLevel(isOn) {
    this.#isMatched = isOn;
    const boostDb = isOn ? -(diagnosticsOf(this.#item, this.#part)?.gain_db ?? 0) : 0;
    this.#deck.player.setBoost(boostDb);
    this.#deck.timeline?.paint(boostDb);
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
      h("button", { onclick: () => chooseInPlace(WHOLE) }, "Whole"),
    );
  }

  #help() {
    return footnote(
      `Space plays,${this.#item.reference ? " X switches," : ""} and the arrow keys or a click seek.`,
      !report && "Drag across the picture, or press + and −, to zoom.",
      isStereo(this.#item) && "Both channels play, and the chosen one is shown.",
    );
  }

  #downloadMenu(asked) {
    const { name, reference, degraded } = this.#item;
    const { timeline } = this.#deck;
    const { start_s, end_s } = timeline.pictures;
    const view = asked.clock ? "as recorded" : "aligned";
    const channel = "channel" in asked && `channel ${asked.channel}`;
    const caption = [name, channel, reference && view, this.#path[1]].filter(Boolean).join(" · ");
    return downloadMenu(
      {
        label: "Spectrograms as PNG",
        file: `${name}.png`,
        content: () => timeline.toImage(caption),
      },
      end_s <= start_s + catalogue.longest_excerpt_s &&
        apiDownload(`This window, ${view}`, `${name}.wav`, [...this.#path, "audio"], asked),
      reference && apiDownload("The reference file", reference.name, ["audio", reference.sha256]),
      apiDownload("The degraded file", degraded.name, ["audio", degraded.sha256]),
    );
  }

  #secondsOn(clock) {
    return secondsOn(clock, this.#item) ?? this.#deck.timeline.pictures.seconds;
  }

  /** Of the window asked for, so that presses made while it loads add up. */
  #span() {
    const start = Number(this.#window.start_s);
    const end = Number(this.#window.end_s ?? this.#secondsOn(this.#clock));
    return { start, end, middle: (start + end) / 2, length: end - start };
  }

  #zoom(factor) {
    if (!this.#deck.timeline) return;
    const { start, end, middle, length } = this.#span();
    const { position } = this.#deck.player;
    const isInside = position > this.#deck.timeline.pictures.start_s && position > start;
    this.#showWindow(isInside && position < end ? position : middle, factor * length);
  }

  #pan(sign) {
    if (!this.#deck.timeline) return;
    const { middle, length } = this.#span();
    this.#showWindow(middle + (sign * length) / 2, length);
  }

  #showWindow(middle, wanted, clock = this.#clock) {
    if (report) return;
    const seconds = this.#secondsOn(clock);
    const length = Math.max(wanted, SHORTEST_WINDOW_S);
    const start = Math.max(Math.min(middle - length / 2, seconds - length), 0);
    const window = { start_s: start.toFixed(3), end_s: (start + length).toFixed(3) };
    chooseInPlace({ ...(length < seconds ? window : WHOLE), clock });
  }
}
