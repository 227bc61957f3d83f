// A MUSHRA trial: the reference, and a slider for each sample. Only the chosen sample's moves.

import { h } from "../scripts/dom.js";
import { Player } from "./player.js";
import { follow, main, onKeys, progressBar, say, show, test, words } from "./screen.js";

const LETTERS = "ABCDEFGHIJKL";
const SHORTEST_LOOP_S = 0.5;
const LEAST_HEARING_S = 1;

export function askMushra(trial, signals, { title }) {
  const { promise, resolve } = Promise.withResolvers();
  const question = test.questions[trial.questions[0]];
  const player = new Player(signals);
  const heard = signals.map(() => 0);
  const buttons = signals.map((_, index) => playButton(index, () => toggle(index)));
  const samples = signals.slice(1).map((_, place) => sample(place, question));
  const loop = loopControls(player.seconds, restart);
  const next = h("button.primary", { type: "submit" }, words("next"));
  const status = h("p.muted", { role: "status" });
  let chosen = null;
  let counted = 0;

  function toggle(index) {
    if (player.playing === index) player.stop();
    else if (player.playing === null) player.start(index, { loop: loop.range() });
    else player.switchTo(index);
    chosen = index;
    draw();
  }

  function restart() {
    if (player.playing !== null) player.start(player.playing, { loop: loop.range() });
    draw();
  }

  function obstacle() {
    const enough = Math.min(LEAST_HEARING_S, player.seconds);
    const values = samples.map((each) => each.value);
    if (values.includes(null) || heard.some((seconds) => seconds < enough)) return "rate_all";
    return values.includes(question.highest) ? null : "give_100";
  }

  function draw() {
    if (player.playing !== null) heard[chosen] += Math.max(player.elapsed - counted, 0);
    counted = player.elapsed;
    buttons.forEach((button, index) => (button.ariaPressed = String(player.playing === index)));
    samples.forEach(({ slider }, place) => (slider.disabled = chosen !== place + 1));
    loop.showPosition(player.position);
    const reason = obstacle();
    say(status, reason ? words(reason) : "");
    next.disabled = reason !== null;
  }

  function onsubmit(event) {
    event.preventDefault();
    if (!obstacle()) resolve(samples.map((each) => each.value));
  }

  function onKey(key) {
    const index = key === " " ? (chosen ?? 0) : ["0", ...LETTERS].indexOf(key.toUpperCase());
    if (key === "Enter") next.click();
    else if (index in signals) {
      toggle(index);
      (samples[index - 1]?.slider ?? main.querySelector("h1")).focus();
    } else return false;
    return true;
  }

  const bands = question.choices.toReversed().map(({ label }) => h("span", {}, label));
  const rows = samples.map(({ slider, output }, place) =>
    h("div.sample", {}, buttons[place + 1], slider, output),
  );
  const signal = show(
    title,
    progressBar(trial),
    h("p.question", {}, question.text),
    h("div.transport", {}, buttons[0], loop.element),
    h(
      "form",
      { onsubmit },
      h("div.samples", { dir: "ltr" }, h("div.bands", { "aria-hidden": "true" }, bands), rows),
      h("div.ending", {}, status, next),
    ),
    h("p.keys", {}, words("slider_keys")),
  );
  onKeys(signal, onKey);
  follow(player, signal, draw);
  return promise;
}

function playButton(index, onclick) {
  const letter = LETTERS[index - 1];
  const label = letter ? words("sample", { letter }) : words("reference");
  return h("button.switch", { type: "button", onclick, "aria-label": label }, letter ?? label);
}

/** `value` is null until the listener has set it. */
function sample(place, { lowest, highest, choices }) {
  const label = words("sample", { letter: LETTERS[place] });
  const attributes = { type: "range", min: lowest, max: highest, "aria-label": label };
  const slider = h("input.unset", { ...attributes, oninput: set, onclick: set });
  const own = { slider, output: h("span.value", { "aria-hidden": "true" }, "–"), value: null };
  function set() {
    own.value = slider.valueAsNumber;
    own.output.textContent = own.value;
    const band = choices.findLast(({ value }) => value >= own.value);
    slider.ariaValueText = `${own.value}, ${band.label}`;
    slider.classList.remove("unset");
  }
  return own;
}

function loopControls(seconds, onChange) {
  const steps = Math.max(Math.floor(seconds * 10), 1);
  const shortest = Math.ceil((SHORTEST_LOOP_S / seconds) * steps);
  const [from, to] = [0, steps].map((value, end) =>
    h("input", {
      type: "range",
      max: steps,
      value,
      "aria-label": words(end ? "loop_end" : "loop_start"),
      disabled: shortest >= steps,
      oninput,
      onchange: onChange,
    }),
  );
  const caption = h("span.caption", { "aria-hidden": "true" }, words("loop"));
  const element = h("div.loop", { dir: "ltr" }, caption, h("span.playhead"), from, to);
  const range = () => [from, to].map((end) => (end.valueAsNumber / steps) * seconds);

  function oninput({ target }) {
    if (target === from) from.value = Math.min(from.valueAsNumber, to.valueAsNumber - shortest);
    else to.value = Math.max(to.valueAsNumber, from.valueAsNumber + shortest);
    const [start, end] = range();
    from.ariaValueText = `${start.toFixed(1)} s`;
    to.ariaValueText = `${end.toFixed(1)} s`;
    element.style.setProperty("--from", start / seconds);
    element.style.setProperty("--to", end / seconds);
  }

  const showPosition = (position) => element.style.setProperty("--at", position / seconds);
  return { element, range, showPosition };
}
