// A plotly figure in the page's own colours, redrawn when its size or the colour scheme changes.

import { h, replace } from "../dom.js";
import { bytesOf } from "../embedded.js";
import { choicesBehind, fileName } from "./downloads.js";
import { failure } from "./notices.js";
import { loadPlotly, plain } from "./plotly.js";

export const CATEGORY_COLOURS = 10;

const CAPTION_LINE_PX = 16;
const CAPTION_LETTER_PX = 7;
const CONFIG = { displayModeBar: false, showSendToCloud: false, showTips: false };
const darkScheme = matchMedia("(prefers-color-scheme: dark)");

/**
 * `figure(width)` gives { data, layout }, and `onPick` gets the `customdata` of a clicked point.
 * The chart is at least `height` pixels high, and takes any room that its panel has to spare.
 */
export function chart({ label, height, figure, onPick }) {
  const attributes = { role: "img", "aria-label": label, style: { minHeight: `${height}px` } };
  return Object.assign(h("earbench-chart", attributes), { label, figure, onPick });
}

/** With `study` and `query`, the file's name and a caption in it say what the figure stands on. */
export function figureDownloads(figure, study, query) {
  const stem = study ? `${study}-${figure.label}` : figure.label;
  const caption = study && [`${study}: ${figure.label}`, choicesBehind(query).join(", ")];
  return ["png", "svg"].map((format) => ({
    label: `Figure as ${format.toUpperCase()}`,
    file: fileName(stem, query, format),
    content: () => figure.toImage(format, caption),
  }));
}

/** The present value of a colour in base.css, such as "accent". */
export function colour(name) {
  const probe = h("span", { style: { color: `var(--${name})` } });
  document.body.append(probe);
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}

class Chart extends HTMLElement {
  #plot = h("div.drawing");
  #drawnSize = null;
  #redraw = () => this.#draw();
  // In the next frame, since a browser reports an error if its observer changes the layout.
  #resizing = new ResizeObserver(() =>
    requestAnimationFrame(() => this.#size !== this.#drawnSize && this.#draw()),
  );

  connectedCallback() {
    this.ariaBusy = "true";
    this.#resizing.observe(this);
    darkScheme.addEventListener("change", this.#redraw);
  }

  disconnectedCallback() {
    this.#resizing.disconnect();
    darkScheme.removeEventListener("change", this.#redraw);
    window.Plotly?.purge(this.#plot);
  }

  async toImage(format, caption) {
    const scale = format === "png" ? 2 : 1;
    const Plotly = await loadPlotly();
    const { data, layout } = this.figure(this.clientWidth);
    const lines = wrapped(caption ?? [], this.clientWidth);
    const room = lines.length * CAPTION_LINE_PX;
    const captioned = { template: theme(), ...layout, ...(caption && captionAbove(lines, layout)) };
    const size = { width: this.clientWidth, height: this.clientHeight + room, scale };
    const url = await Plotly.toImage({ data, layout: captioned }, { format, ...size });
    const content = url.slice(url.indexOf(",") + 1);
    return new Blob([format === "png" ? bytesOf(content) : decodeURIComponent(content)]);
  }

  get #size() {
    return `${this.clientWidth} ${this.clientHeight}`;
  }

  async #draw() {
    this.#drawnSize = this.#size;
    try {
      const Plotly = await loadPlotly();
      if (!this.isConnected) return;
      this.role = "img";
      replace(this, this.#plot);
      const { data, layout } = this.figure(this.clientWidth);
      const size = { width: this.clientWidth, height: this.clientHeight };
      await Plotly.newPlot(this.#plot, data, { template: theme(), ...size, ...layout }, CONFIG);
      if (this.onPick) {
        this.classList.add("clickable");
        this.#plot.on("plotly_click", ({ points }) => this.onPick(points[0].customdata));
      }
    } catch (error) {
      this.role = "group";
      replace(this, failure(error, this.#redraw));
    } finally {
      this.ariaBusy = null;
    }
  }
}

customElements.define("earbench-chart", Chart);

/** plotly.js breaks no line by itself. */
function wrapped(paragraphs, width) {
  const most = Math.floor(width / CAPTION_LETTER_PX);
  const line = new RegExp(`\\S.{0,${most}}(?=\\s|$)|\\S{1,${most}}`, "gu");
  return paragraphs.flatMap((text) => text.match(line) ?? []);
}

function captionAbove(lines, { showlegend }) {
  const text = lines.map(plain).join("<br>");
  const place = { x: 0.01, xanchor: "left", y: 1, yanchor: "top", pad: { t: CAPTION_LINE_PX } };
  return {
    title: { text, font: { size: 12 }, ...place },
    margin: { t: (lines.length + 1) * CAPTION_LINE_PX },
    // A legend above the plot would run into the caption.
    ...(showlegend && { legend: { orientation: "v", x: 1.01, y: 1, yanchor: "top" } }),
  };
}

function theme() {
  const [surface, line, text] = ["surface", "line", "text"].map(colour);
  const font = { family: getComputedStyle(document.body).fontFamily, size: 11.5 };
  const axis = {
    gridcolor: colour("faint"),
    zeroline: false,
    automargin: true,
    fixedrange: true,
    ticklabelstandoff: 6,
    title: { standoff: 10, font: { size: 12 } },
  };
  return {
    layout: {
      font: { ...font, color: colour("muted") },
      paper_bgcolor: surface,
      plot_bgcolor: surface,
      margin: { l: 8, r: 12, t: 8, b: 8 },
      xaxis: axis,
      yaxis: axis,
      legend: { orientation: "h", x: 0, y: 1.01, yanchor: "bottom" },
      hovermode: "closest",
      hoverlabel: {
        bgcolor: surface,
        bordercolor: line,
        align: "left",
        font: { ...font, color: text },
      },
    },
  };
}
