// Parts of a page that load by themselves, so that a slow or failed one holds up no other.

import { h, replace } from "../dom.js";
import { failure, loading } from "./notices.js";

export class Slot {
  #inputs = null;
  #turn = 0;

  constructor(tag = "div") {
    this.element = h(`${tag}.slot`);
  }

  /** Draws `render(inputs)` unless it shows that already. The old content stays meanwhile. */
  show(inputs, render) {
    if (JSON.stringify(inputs) === this.#inputs) return;
    if (this.#inputs === null) replace(this.element, this.frame(loading()));
    this.#inputs = JSON.stringify(inputs);
    this.#draw(inputs, render);
  }

  frame(content) {
    return content;
  }

  async #draw(inputs, render) {
    const turn = ++this.#turn;
    this.element.ariaBusy = "true";

    let content;
    try {
      content = await render(inputs);
    } catch (error) {
      content = this.frame(failure(error, () => this.#draw(inputs, render)));
    }
    if (turn !== this.#turn) return;
    replace(this.element, content);
    this.element.ariaBusy = null;
  }
}

/** A slot with a title. Its `render` gives { about, tools, body }. */
export class Panel extends Slot {
  constructor(title) {
    super("section.panel");
    this.title = title;
  }

  show(inputs, render) {
    super.show(inputs, async () => this.#layOut(await render(inputs)));
  }

  frame(body) {
    return this.#layOut({ body });
  }

  #layOut(parts) {
    return panelContent({ title: this.title, ...parts });
  }
}

/** A panel whose content is at hand. */
export function panel(parts) {
  return h("section.panel", {}, panelContent(parts));
}

function panelContent({ title, about, tools, body }) {
  return [
    h(
      "header",
      {},
      h("div", {}, h("h2", {}, title), about ? h("p.muted", {}, about) : null),
      tools && h("div.tools", {}, tools),
    ),
    body,
  ];
}
