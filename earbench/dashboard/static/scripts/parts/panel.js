// Parts of a page that load by themselves, so that a slow or failed one holds up no other.

import { h, replace } from "../dom.js";
import { failure, loading } from "./notices.js";
import { Watch } from "./watch.js";

export class Slot {
  #inputs = null;
  #turn = 0;
  #watch = null;

  constructor(tag = "div") {
    this.element = h(`${tag}.slot`);
  }

  /** Draws `render(inputs)` unless it shows that already. The old content stays meanwhile. */
  show(inputs, render) {
    if (JSON.stringify(inputs) === this.#inputs) return;
    if (this.#inputs === null) this.place(this.frame(loading()));
    this.#inputs = JSON.stringify(inputs);
    this.#draw(inputs, render);
  }

  /** As `show`, for content that needs no loading. */
  showNow(inputs, draw) {
    if (JSON.stringify(inputs) === this.#inputs) return;
    this.#inputs = JSON.stringify(inputs);
    this.#turn += 1;
    this.#watch?.stop();
    this.place(draw());
    this.element.ariaBusy = null;
  }

  /** Shows `draw` of what `load(inputs)` gives, and keeps that up to date until `signal` aborts. */
  follow(inputs, load, draw, signal) {
    this.#watch ??= new Watch(signal);
    this.show(inputs, async () => {
      const turn = this.#turn;
      const look = () => load(inputs);
      const first = await look();
      if (turn !== this.#turn) return null;
      this.#watch.follow(first, look, (latest) => this.place(draw(latest, inputs)));
      return draw(first, inputs);
    });
  }

  /** The content that shows a loading or failed state. */
  frame(state) {
    return state;
  }

  place(content) {
    replace(this.element, content);
  }

  async #draw(inputs, render) {
    const turn = ++this.#turn;
    this.#watch?.stop();
    this.element.ariaBusy = "true";

    let content;
    try {
      content = await render(inputs);
    } catch (error) {
      const retry = () => turn === this.#turn && this.#draw(inputs, render);
      content = this.frame(failure(error, retry));
    }
    if (turn !== this.#turn) return;
    this.place(content);
    this.element.ariaBusy = null;
  }
}

/** A slot with a title. Its content is { about, tools, body }, or null to hide it. */
export class Panel extends Slot {
  #about = h("p.muted");
  #tools = h("div.tools");
  #body = h("div.body");

  /** `lasting` is a tool that no redrawing touches, such as a box that is being typed in. */
  constructor(title, lasting = null) {
    super("section.panel");
    const titles = h("div", {}, h("h2", {}, title), this.#about);
    this.element.append(h("header", {}, titles, lasting, this.#tools), this.#body);
  }

  frame(body) {
    return { body };
  }

  place(parts) {
    this.element.hidden = !parts;
    replace(this.#about, parts?.about);
    replace(this.#tools, parts?.tools);
    replace(this.#body, parts?.body);
  }
}

/** A panel whose content is at hand. */
export function panel({ title, about, tools, body }) {
  const titles = h("div", {}, h("h2", {}, title), about ? h("p.muted", {}, about) : null);
  return h("section.panel", {}, h("header", {}, titles, tools && h("div.tools", {}, tools)), body);
}
