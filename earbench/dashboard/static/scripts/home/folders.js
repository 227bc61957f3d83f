// Scores a test set as a batch. The service pairs the files by name, as for `earbench submit`.

import { addresses } from "../address.js";
import { postJson } from "../api.js";
import { h, replace } from "../dom.js";
import { counted, whole } from "../format.js";
import { nameInput, namedField } from "../parts/controls.js";
import { form, formValues } from "../parts/form.js";
import { footnote, warning } from "../parts/notices.js";
import { Slot, panel } from "../parts/panel.js";
import { FolderZone } from "./drop-zone.js";
import { referenceFirst, scoringOptions } from "./scoring-options.js";
import { textOf, upload } from "./upload.js";

export function foldersPanel() {
  const references = new FolderZone({ label: "References", onFolders: takeReferences });
  const degraded = new FolderZone({ label: "Degraded", onFolders: takeDegraded });
  const study = nameInput("study");
  const preview = new Slot();
  const progress = h("div.outcome", { role: "status" });
  const element = form(
    { action: "Score the folders", onSubmit: submit },
    h("div.pair", {}, references.element, degraded.element),
    namedField(study),
    scoringOptions("Measures, channels and headerless files"),
    preview.element,
    progress,
  );
  let changes = 0;
  let suggestedName = "";

  /** Of several folders, one holds the references and the others are conditions. */
  function takeReferences(folders) {
    const sorted = folders.toSorted((one, other) => referenceFirst(one.name, other.name));
    take(sorted.slice(0, 1), folders.length > 1 ? sorted.slice(1) : degraded.folders);
  }

  function takeDegraded(folders) {
    take(references.folders, folders);
  }

  function take(clean, conditions) {
    [references.folders, degraded.folders] = [clean, conditions];
    if (!study.value || study.value === suggestedName) {
      study.value = suggestedName = conditions[0]?.name ?? "";
    }
    preview.show(++changes, async () => conditions.length > 0 && describe(await pair()));
  }

  /** Gives the service's answer, with the files themselves in place of their paths. */
  async function pair() {
    const [[clean], conditions] = [references.folders, degraded.folders];
    if (!conditions.length) throw new Error("Choose the folder of degraded files.");
    const listed = ({ name, files }) => ({ name, files: [...files.keys()] });
    const request = { references: clean && listed(clean), conditions: conditions.map(listed) };
    const found = await postJson(["pairings"], request);
    const fileAt = (path, { name, files }) => files.get(path.slice(name.length + 1));
    const pairs = found.pairs.map(({ reference, degraded, transcript, ...names }) => {
      const own = conditions.find(({ name }) => name === names.condition);
      return {
        ...names,
        reference: reference && fileAt(reference, clean),
        degraded: fileAt(degraded, own),
        transcript: transcript && fileAt(transcript, clean ?? own),
      };
    });
    return { ...found, pairs };
  }

  async function submit() {
    const { study, measures, ...options } = formValues(element);
    const items = await itemsOf((await pair()).pairs, showProgress).finally(() =>
      replace(progress),
    );
    const path = ["studies", study, "batches"];
    const batch = { items, options, measures: measures?.split(/[\s,]+/).filter(Boolean) };
    if (!mayReplace(await postJson([...path, "preview"], batch), study)) return;
    await postJson(path, batch);
    if (element.isConnected) location.hash = addresses.study(study);
  }

  function showProgress(value, max) {
    const bar = h("progress", { max, value, "aria-label": "Files sent" });
    replace(progress, h("span.progress", {}, bar, `${whole(value)} of ${whole(max)} files sent`));
  }

  return panel({
    title: "Score folders",
    about: "Files pair by name. Drop several degraded folders together, one for each condition.",
    tools: h("button", { onclick: () => swap() }, "Swap"),
    body: element,
  });

  /** With several conditions, each in turn becomes the references. */
  function swap() {
    const [first, ...others] = degraded.folders;
    take(first ? [first] : [], [...others, ...references.folders]);
  }
}

function describe({ pairs, rules, warnings }) {
  const [{ item, reference }] = pairs;
  const example = reference
    ? `Files of the same name are paired, such as ${item}.`
    : "There are no references, so each recording is scored by itself.";
  return h(
    "div.preview",
    {},
    h("h3", {}, counted(pairs.length, reference ? "pair" : "recording")),
    warnings.map(warning),
    footnote(rules.length ? rules : example),
  );
}

async function itemsOf(pairs, onProgress) {
  const transcripts = new Map();
  for (const file of filesIn(pairs, "transcript")) transcripts.set(file, await textOf(file));
  const hashes = await upload(filesIn(pairs, "reference", "degraded"), onProgress);
  return pairs.map(({ item, condition, reference, degraded, transcript }) => ({
    item,
    condition,
    reference: hashes.get(reference),
    degraded: hashes.get(degraded),
    reference_name: reference?.name,
    degraded_name: degraded.name,
    transcript: transcripts.get(transcript),
  }));
}

function filesIn(pairs, ...roles) {
  return [...new Set(pairs.flatMap((pair) => roles.map((role) => pair[role])))].filter(Boolean);
}

function mayReplace({ items, scores, rated_items }, study) {
  const question =
    `Replace the audio or options of ${counted(items, "item")} in ${study}, ` +
    `and drop ${counted(scores, "score")}?`;
  const ratings = ` Listeners' ratings of the old audio stay on ${whole(rated_items)} of them.`;
  return !items || confirm(question + (rated_items ? ratings : ""));
}
