import { h } from "../dom.js";

/** A file input that also takes a drop. `onFiles` gets every file dropped or chosen. */
export class DropZone {
  #input;
  #name = h("span.muted", {}, "Drop a file, or choose");

  constructor({ label, name, accept, required = true, onFiles }) {
    const onchange = () => onFiles([...this.#input.files]);
    this.#input = h("input", { type: "file", name, accept, required, onchange });
    this.element = h("label.drop-zone", {}, this.#input, h("strong", {}, label), this.#name);

    const highlight = (isOver) => this.element.classList.toggle("over", isOver);
    this.element.addEventListener("dragover", () => highlight(true));
    this.element.addEventListener("dragleave", () => highlight(false));
    this.element.addEventListener("drop", (event) => {
      highlight(false);
      if (event.dataTransfer.files.length) onFiles([...event.dataTransfer.files]);
    });
  }

  get file() {
    return this.#input.files[0];
  }

  set file(file) {
    const transfer = new DataTransfer();
    if (file) transfer.items.add(file);
    this.#input.files = transfer.files;
    this.#name.textContent = file?.name ?? "Drop a file, or choose";
    this.element.classList.toggle("filled", Boolean(file));
  }
}
