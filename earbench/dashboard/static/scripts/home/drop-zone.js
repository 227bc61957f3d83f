// Places to drop files or folders, each of which also opens the system's chooser.

import { h } from "../dom.js";
import { counted } from "../format.js";

class Zone {
  #hint;
  #state = h("span.muted", { "aria-live": "polite" });

  /** `onDrop` gets the drop's `DataTransfer`. */
  constructor(label, hint, input, onDrop) {
    this.#hint = this.#state.textContent = hint;
    this.element = h("label.drop-zone", {}, input, h("strong", {}, label), this.#state);
    const highlight = (isOver) => this.element.classList.toggle("over", isOver);
    this.element.addEventListener("dragover", () => highlight(true));
    this.element.addEventListener("dragleave", () => highlight(false));
    this.element.addEventListener("drop", ({ dataTransfer }) => {
      highlight(false);
      onDrop(dataTransfer);
    });
  }

  /** What it holds, if anything. */
  show(content) {
    this.#state.textContent = content || this.#hint;
    this.#state.classList.remove("bad-text");
    this.element.classList.toggle("filled", Boolean(content));
    this.element.dispatchEvent(new Event("input", { bubbles: true }));
  }

  refuse(reason) {
    this.#state.textContent = reason;
    this.#state.classList.add("bad-text");
  }
}

/** `onFiles` gets the files, if there are `most` or fewer, and otherwise none. */
export class DropZone {
  #input;
  #zone;

  constructor({ label, name, required = true, most = 1, onFiles }) {
    const onchange = () => onFiles([...this.#input.files]);
    // Choosing the same file again, as after saving it anew, counts as cancelling.
    this.#input = h("input", { type: "file", name, required, onchange, oncancel: onchange });
    this.#zone = new Zone(label, "Drop a file, or choose", this.#input, (dropped) => {
      const files = [...dropped.files];
      if (!files.length) return;
      const refusal = entriesOf(dropped).some((entry) => entry?.isDirectory)
        ? "That is a folder. Drop it on “Score folders”."
        : files.length > most && `${files.length} files were dropped, and this takes ${most}.`;
      onFiles(refusal ? [] : files);
      if (refusal) this.#zone.refuse(refusal);
    });
    this.element = this.#zone.element;
  }

  get file() {
    return this.#input.files[0];
  }

  set file(file) {
    const transfer = new DataTransfer();
    if (file) transfer.items.add(file);
    this.#input.files = transfer.files;
    this.#zone.show(file?.name);
  }
}

/** A folder is { name, files }, with its files by their paths from it. */
export class FolderZone {
  #zone;
  #folders = [];

  constructor({ label, onFolders }) {
    const onchange = ({ target }) => {
      if (target.files.length) onFolders([chosenFolder([...target.files])]);
      // So that choosing the same folder again is a change.
      target.value = "";
    };
    const input = h("input", { type: "file", webkitdirectory: true, onchange });
    this.#zone = new Zone(label, "Drop or choose", input, async (dropped) => {
      const entries = entriesOf(dropped);
      try {
        if (!entries.every((entry) => entry?.isDirectory)) throw new Error("This takes folders.");
        if (entries.length) onFolders(await Promise.all(entries.map(droppedFolder)));
      } catch (error) {
        onFolders([]);
        this.#zone.refuse(error.message);
      }
    });
    this.element = this.#zone.element;
  }

  get folders() {
    return this.#folders;
  }

  set folders(folders) {
    this.#folders = folders;
    const described = folders.map(({ name, files }) => `${name} (${counted(files.size, "file")})`);
    this.#zone.show(described.join(", "));
  }
}

/** A file's name without its extension. */
export function stemOf(file) {
  return file.name.replace(/\.\w+$/, "");
}

/** These can be had only while the drop's event lasts. */
function entriesOf({ items }) {
  return [...items].filter(({ kind }) => kind === "file").map((item) => item.webkitGetAsEntry());
}

function chosenFolder(files) {
  const [name] = files[0].webkitRelativePath.split("/");
  const pathOf = (file) => file.webkitRelativePath.slice(name.length + 1);
  return { name, files: new Map(files.map((file) => [pathOf(file), file])) };
}

async function droppedFolder(folder) {
  return { name: folder.name, files: new Map(await filesBelow(folder, "")) };
}

async function filesBelow(folder, prefix) {
  const reader = folder.createReader();
  const entries = [];
  // Each call gives only some of them, until one gives none.
  for (let some; (some = await new Promise(reader.readEntries.bind(reader))).length;) {
    entries.push(...some);
  }
  const below = async (entry) =>
    entry.isDirectory
      ? filesBelow(entry, `${prefix}${entry.name}/`)
      : [[prefix + entry.name, await new Promise(entry.file.bind(entry))]];
  return (await Promise.all(entries.map(below))).flat();
}
