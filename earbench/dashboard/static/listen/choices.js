// A trial that is played to its end and then answered by choosing: all but MUSHRA's.

import { h } from "../scripts/dom.js";
import { Player, inTurn } from "./player.js";
import { follow, onKeys, progressBar, say, show, test, words } from "./screen.js";

const PAUSE_S = 0.5;

/** Gives the values. P.835 asks each question on a screen of its own, after another hearing. */
export async function askChoices(trial, signals, heading) {
  const screens = trial.stage === "ears" ? [trial.questions] : trial.questions.map((one) => [one]);
  const values = [];
  for (const questions of screens.length ? screens : [[]]) {
    values.push(...(await ask(trial, questions, signals, heading)));
  }
  return values;
}

function ask(trial, questions, signals, { title, notes }) {
  const { promise, resolve } = Promise.withResolvers();
  const player = new Player([inTurn(signals, Math.round(PAUSE_S * test.rate))]);
  const groups = questions.map((name) => choiceGroup(name, trial.stage === "ears"));
  const play = h("button.play", { type: "button", onclick: toggle });
  const tracks = signals.map((_, place) => track(signals.length > 1 && ["first", "second"][place]));
  const next = h("button.primary", { type: "submit" }, words("next"));
  const status = h("p.muted", { role: "status" });
  const form = h("form", { onsubmit, onchange: draw }, groups, h("div.ending", {}, status, next));
  let isHeard = false;

  function toggle() {
    if (player.playing === null) player.start(0, { onEnd: () => (isHeard = true) });
    else player.stop();
    draw();
  }

  function draw() {
    const isPlaying = player.playing !== null;
    say(play, words(isPlaying ? "stop" : isHeard ? "play_again" : "play"));
    play.classList.toggle("primary", !isHeard);
    const each = signals[0][0].length / test.rate;
    tracks.forEach(({ style }, place) => {
      const played = (player.elapsed - place * (each + PAUSE_S)) / each;
      style.setProperty("--played", isPlaying ? Math.min(Math.max(played, 0), 1) : Number(isHeard));
    });
    for (const group of groups) group.disabled = !isHeard;
    say(status, isHeard || !groups.length ? "" : words("listen_first"));
    next.disabled = !isHeard || groups.some((group) => !group.querySelector(":checked"));
  }

  function onsubmit(event) {
    event.preventDefault();
    if (!next.disabled) resolve(questions.map((name) => Number(form.elements[name].value)));
  }

  function onKey(key, target) {
    if (key === " " && target.checked !== false) toggle();
    else if (key === "Enter") next.click();
    else if (/^\d$/.test(key) && isHeard && groups.length) {
      // With two questions, the numbers answer them by turns.
      const group = groups[(groups.indexOf(target.closest("fieldset")) + 1) % groups.length];
      const radio = group.querySelector(`[data-key="${key}"]`);
      radio?.click();
      radio?.focus();
    } else return false;
    return true;
  }

  const signal = show(
    title,
    progressBar(trial),
    notes,
    h("div.transport", {}, play, tracks),
    form,
    groups.length > 0 && h("p.keys", {}, words("choice_keys")),
  );
  onKeys(signal, onKey);
  follow(player, signal, draw);
  return promise;
}

/** Answers are numbered from the worst, which is how a trap's beeps name one. */
function choiceGroup(name, isCount) {
  const { text, choices, lowest } = test.questions[name];
  function option({ value, label }) {
    const number = isCount ? value : value - lowest + 1;
    const radio = h("input", { type: "radio", name, value, "data-key": number });
    return h("label", {}, radio, h("span.number", {}, number), !isCount && h("span", {}, label));
  }
  const options = h(isCount ? "div.options.in-a-row" : "div.options", {}, choices.map(option));
  return h("fieldset", {}, h("legend", {}, text), options);
}

function track(label) {
  return h("div.track", { "aria-hidden": "true" }, label && h("span", {}, words(label)));
}
