// Spectrograms as a figure that stands by itself: titles, axes and colour keys, on white.

import { clock } from "../format.js";
import { ticks } from "./lanes.js";
import { rampOf } from "./spectrograms.js";

const PLOT = { left: 64, width: 1000, height: 200 };
const WIDTH = PLOT.left + PLOT.width + 32;
const CAPTION_PX = 28;
const TITLE_PX = 34;
const TIME_AXIS_PX = 52;
const TICK_PX = 5;
const RAMP = { width: 140, height: 10, right: PLOT.left + PLOT.width - 84 };
const SCALE = 2;

/** A strip is { title, canvas, key }, and a key is the arguments of `colourKey`. */
export function imageOf(pictures, strips, caption) {
  const bottom = CAPTION_PX + strips.length * (TITLE_PX + PLOT.height);
  const image = new OffscreenCanvas(SCALE * WIDTH, SCALE * (bottom + TIME_AXIS_PX));
  const pen = image.getContext("2d");
  pen.fillStyle = "white";
  pen.fillRect(0, 0, image.width, image.height);
  pen.scale(SCALE, SCALE);
  Object.assign(pen, { fillStyle: "black", font: "13px sans-serif", textBaseline: "middle" });

  pen.fillText(caption, PLOT.left, 18, PLOT.width);
  strips.forEach(({ title, canvas, key }, place) => {
    const top = CAPTION_PX + TITLE_PX + place * (TITLE_PX + PLOT.height);
    write(pen, title, PLOT.left, top - 12, "left");
    drawKey(pen, key, top - 12);
    pen.drawImage(canvas, PLOT.left, top, PLOT.width, PLOT.height);
    drawFrequencies(pen, pictures.rate / 2000, top);
  });
  drawTimes(pen, pictures, bottom);
  return image.convertToBlob();
}

function drawKey(pen, [palette, lowLabel, highLabel], middle) {
  const left = RAMP.right - RAMP.width;
  pen.drawImage(rampOf(palette), left, middle - RAMP.height / 2, RAMP.width, RAMP.height);
  write(pen, lowLabel, left - 6, middle, "right");
  write(pen, highLabel, RAMP.right + 6, middle, "left");
}

function drawFrequencies(pen, highest, top) {
  const { values, decimals } = ticks(0, highest, 6);
  for (const value of values) {
    const y = top + PLOT.height * (1 - value / highest);
    pen.fillRect(PLOT.left - TICK_PX, y - 0.5, TICK_PX, 1);
    write(pen, value.toFixed(decimals), PLOT.left - TICK_PX - 4, y, "right");
  }
  pen.save();
  pen.translate(18, top + PLOT.height / 2);
  pen.rotate(-Math.PI / 2);
  write(pen, "Frequency (kHz)", 0, 0, "center");
  pen.restore();
}

function drawTimes(pen, { start_s, end_s }, top) {
  const { values, decimals } = ticks(start_s, end_s, 12, { isTime: true });
  for (const time of values) {
    const x = PLOT.left + (PLOT.width * (time - start_s)) / (end_s - start_s);
    pen.fillRect(x - 0.5, top, 1, TICK_PX);
    write(pen, clock(time, decimals), x, top + 16, "center");
  }
  write(pen, "Time (min:s)", PLOT.left + PLOT.width / 2, top + 36, "center");
}

function write(pen, text, x, y, align) {
  pen.textAlign = align;
  pen.fillText(text, x, y);
}
