import { h } from "../dom.js";

/** A file input that also takes a drop. `onFiles` gets the files, if there are `most` or fewer. */
export class DropZone {
  #input;
  #name = h("span.muted", { "aria-live": "polite" }, "Drop a file, or choose");

  constructor({ label, name, accept, required = true, most = 1, onFiles }) {
    const onchange = () => onFiles([...this.#input.files]);
    // Choosing the same file again, as after saving it anew, counts as cancelling.
    const oncancel = onchange;
    this.#input = h("input", { type: "file", name, accept, required, onchange, oncancel });
    this.element = h("label.drop-zone", {}, this.#input, h("strong", {}, label), this.#name);

    const highlight = (isOver) => this.element.classList.toggle("over", isOver);
    this.element.addEventListener("dragover", () => highlight(true));
    this.element.addEventListener("dragleave", () => highlight(false));
    this.element.addEventListener("drop", (event) => {
      highlight(false);
      const files = [...event.dataTransfer.files];
      if (files.length > most) {
        this.file = null;
        this.#name.textContent = `${files.length} files were dropped, and this takes ${most}.`;
      } else if (files.length) onFiles(files);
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
    this.element.dispatchEvent(new Event("input", { bubbles: true }));
  }
}

/** A file's name without its extension. */
export function stemOf(file) {
  return file.name.replace(/\.\w+$/, "");
}
