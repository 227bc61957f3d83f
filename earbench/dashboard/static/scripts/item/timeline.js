// Spectrograms, distance and phones on one time axis. Everything is placed in percent.

import { h, replace, svg } from "../dom.js";
import { clock, fixed, percent } from "../format.js";
import { imageOf } from "./image.js";
import { lane, ticks } from "./lanes.js";
import { phoneLane } from "./phones.js";
import { DIFFERENCE_DB, Spectrograms, colourKey } from "./spectrograms.js";

const SHORTEST_DRAG_PX = 6;
const DIFFERENCE_KEY = ["difference", `lost ${DIFFERENCE_DB} dB`, `added ${DIFFERENCE_DB} dB`];

export class Timeline {
  #spectrograms;
  #strips;
  #levelKey = null;
  #shownLevelKey = h("span");
  #playhead = h("div.playhead");

  /** `titles` name the { reference, degraded } sides. A lone recording has none. */
  constructor(pictures, { titles, phones, onSeek, onSelect }) {
    this.pictures = pictures;
    this.#spectrograms = new Spectrograms(pictures);
    this.#strips = Object.entries(
      titles ? { ...titles, difference: "Difference" } : { degraded: "Recording" },
    ).map(([kind, title]) => ({ kind, title, canvas: this.#spectrograms.canvases[kind] }));

    const axis = { top: pictures.rate / 2000, unit: "kHz" };
    const keys = [this.#shownLevelKey, null, colourKey(...DIFFERENCE_KEY)];
    this.element = h(
      "div.timeline",
      {},
      this.#strips.map(({ canvas, ...strip }, at) =>
        lane({ ...strip, key: keys[at], axis }, canvas),
      ),
      titles && [distanceLane(pictures), phones && phoneLane(pictures, phones)],
      timeAxis(pictures),
      this.#overlay(onSeek, onSelect),
    );
  }

  paint(boostDb) {
    const [low, high] = this.#spectrograms.paint(boostDb);
    this.#levelKey = ["level", fixed(low, 0), `${fixed(high, 0)} dB`];
    replace(this.#shownLevelKey, colourKey(...this.#levelKey));
  }

  toImage(caption) {
    const keyOf = ({ kind }) => (kind === "difference" ? DIFFERENCE_KEY : this.#levelKey);
    const strips = this.#strips.map((strip) => ({ ...strip, key: keyOf(strip) }));
    return imageOf(this.pictures, strips, caption);
  }

  showPosition(seconds) {
    const { start_s, end_s } = this.pictures;
    this.#playhead.style.left = percent((seconds - start_s) / (end_s - start_s));
  }

  /** A click seeks, and a drag selects. */
  #overlay(onSeek, onSelect) {
    const selection = h("div.selection", { hidden: true });
    const overlay = h("div.overlay", {}, selection, this.#playhead);
    const { start_s, end_s } = this.pictures;
    const timeAt = (share) => start_s + share * (end_s - start_s);
    const shareAt = (x) => {
      const { left, width } = overlay.getBoundingClientRect();
      return Math.min(Math.max((x - left) / width, 0), 1);
    };
    let pressedAt = null;
    const dragged = (x) => [pressedAt, x].map(shareAt).sort((a, b) => a - b);
    const release = () => {
      pressedAt = null;
      selection.hidden = true;
    };

    overlay.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      pressedAt = event.clientX;
      overlay.setPointerCapture(event.pointerId);
    });
    overlay.addEventListener("pointermove", ({ clientX }) => {
      if (pressedAt === null) return;
      const [from, to] = dragged(clientX);
      Object.assign(selection.style, { left: percent(from), width: percent(to - from) });
      selection.hidden = false;
    });
    overlay.addEventListener("pointerup", ({ clientX }) => {
      if (pressedAt === null) return;
      if (Math.abs(clientX - pressedAt) < SHORTEST_DRAG_PX) onSeek(timeAt(shareAt(clientX)));
      else onSelect(...dragged(clientX).map(timeAt));
      release();
    });
    overlay.addEventListener("pointercancel", release);
    return overlay;
  }
}

function distanceLane({ distance_db: means, peak_distance_db: peaks }) {
  if (!means.length) return null;
  const worst = Math.max(...peaks);
  const top = Math.max(1.1 * worst, 1);
  const area = (values, kind) => {
    const steps = values.map((value, column) => `V${top - value}H${column + 1}`);
    return svg("path", { class: kind, d: `M0 ${top}${steps.join("")}V${top}Z` });
  };
  const attributes = {
    viewBox: `0 0 ${means.length} ${top}`,
    preserveAspectRatio: "none",
    role: "img",
    "aria-label": "Log-spectral distance over time",
  };
  return lane(
    {
      title: "Distance by frame",
      kind: "distance",
      key: `lsd, at worst ${fixed(worst, 1)} dB`,
      axis: { top, unit: "dB" },
    },
    svg("svg", attributes, area(peaks, "peak"), area(means, "mean")),
  );
}

/** With a set of labels for each width, since a phone can be turned. */
function timeAxis({ start_s, end_s }) {
  const labels = (kind, most) => {
    const { values, decimals } = ticks(start_s, end_s, most, { isTime: true });
    return values.map((time) => {
      const left = percent((time - start_s) / (end_s - start_s));
      return h(`span.${kind}`, { style: { left } }, clock(time, decimals));
    });
  };
  return h("div.time-axis", { "aria-hidden": "true" }, labels("few", 5), labels("many", 12));
}
