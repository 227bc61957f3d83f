// Paints the service's spectrograms, a byte a cell, and their difference.

import { h } from "../dom.js";
import { bytesOf } from "../embedded.js";

export const DIFFERENCE_DB = 30;

const RANGE_DB = 80;
// Both are dark where there is nothing to see, in either colour scheme.
const PALETTES = {
  level: ["#0b0d17", "#2a1a5e", "#7b2382", "#c83e73", "#f97b5d", "#fec88c", "#fcfdd5"],
  difference: ["#b5e2ff", "#3b86d6", "#1b3a63", "#0b0d17", "#5f2c18", "#d9692a", "#ffd9a0"],
};

export class Spectrograms {
  #pictures;
  #reference;
  #degraded;

  constructor(pictures) {
    this.#pictures = pictures;
    // The service writes base64 with the URL-safe alphabet.
    const decode = (text) => bytesOf(text.replaceAll("-", "+").replaceAll("_", "/"));
    this.#reference = decode(pictures.reference);
    this.#degraded = decode(pictures.degraded);
    const { columns: width, rows: height } = pictures;
    const canvas = (label) => h("canvas", { width, height, role: "img", "aria-label": label });
    this.canvases = {
      reference: canvas("Spectrogram of the reference"),
      degraded: canvas("Spectrogram of the degraded file"),
      difference: canvas("Degraded less reference"),
    };
  }

  /** With the degraded signal raised by `boostDb`. Gives the lowest and highest level shown. */
  paint(boostDb) {
    const { floor_db, step_db } = this.#pictures;
    const peak = (codes) => floor_db + step_db * codes.reduce((a, b) => Math.max(a, b), 0);
    const loudest = Math.max(peak(this.#reference), peak(this.#degraded) + boostDb);
    const high = Math.max(loudest, floor_db + RANGE_DB);
    const low = high - RANGE_DB;
    // What is too faint to show in both must not show as a difference either.
    const above = (codes, boost) => (cell) =>
      codes[cell] && Math.max(floor_db + step_db * codes[cell] + boost - low, 0);
    const [reference, degraded] = [above(this.#reference, 0), above(this.#degraded, boostDb)];
    const difference = (cell) => (degraded(cell) - reference(cell)) / DIFFERENCE_DB;

    fill(this.canvases.reference, "level", (cell) => reference(cell) / RANGE_DB);
    fill(this.canvases.degraded, "level", (cell) => degraded(cell) / RANGE_DB);
    fill(this.canvases.difference, "difference", (cell) => (1 + difference(cell)) / 2);
    return [low, high];
  }
}

export function colourKey(palette, lowLabel, highLabel) {
  const background = `linear-gradient(to right, ${PALETTES[palette].join(", ")})`;
  return h("span", {}, lowLabel, h("i.ramp", { style: { background } }), highLabel);
}

/** `shareOf(cell)` is a place in the palette, from 0 to 1. */
function fill(canvas, palette, shareOf) {
  const { width, height } = canvas;
  const ramp = rampOf(palette).getContext("2d").getImageData(0, 0, 256, 1);
  const colours = new Uint32Array(ramp.data.buffer);
  const image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  for (let column = 0; column < width; column++) {
    for (let row = 0; row < height; row++) {
      const share = Math.min(Math.max(shareOf(column * height + row), 0), 1);
      pixels[(height - 1 - row) * width + column] = colours[Math.round(255 * share)];
    }
  }
  canvas.getContext("2d").putImageData(image, 0, 0);
}

/** A canvas of the palette's 256 colours. */
export function rampOf(name) {
  const palette = PALETTES[name];
  const context = new OffscreenCanvas(256, 1).getContext("2d");
  const gradient = context.createLinearGradient(0, 0, 256, 0);
  palette.forEach((colour, place) => gradient.addColorStop(place / (palette.length - 1), colour));
  context.fillStyle = gradient;
  context.fillRect(0, 0, 256, 1);
  return context.canvas;
}
