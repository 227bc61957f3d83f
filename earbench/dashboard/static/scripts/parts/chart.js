// A plotly figure in the page's own colours, redrawn when its size or the colour scheme changes.

import { h, replace } from "../dom.js";
import { bytesOf } from "../embedded.js";
import { failure } from "./notices.js";
import { loadPlotly } from "./plotly.js";

export const CATEGORY_COLOURS = 10;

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

export function figureDownloads(figure) {
  return ["png", "svg"].map((format) => ({
    label: `Figure as ${format.toUpperCase()}`,
    file: `${figure.label}.${format}`,
    content: () => figure.toImage(format),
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
  #resizing = new ResizeObserver(() => {
    if (this.#size !== this.#drawnSize) this.#draw();
  });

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

  async toImage(format) {
    const scale = format === "png" ? 2 : 1;
    const size = { width: this.clientWidth, height: this.clientHeight, scale };
    const url = await (await loadPlotly()).toImage(this.#plot, { format, ...size });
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
