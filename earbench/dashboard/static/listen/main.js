// The listeners' page: consent, the trials one by one, and thanks.

import { h, replace } from "../scripts/dom.js";
import { askChoices } from "./choices.js";
import { keep, link } from "./link.js";
import { askMushra } from "./mushra.js";
import { openDevice, signalsIn } from "./player.js";
import { banner, footer, main, say, show, test, words } from "./screen.js";
import * as service from "./service.js";

const sounds = new Map();
let hasEnded = false;

async function takeTest() {
  Object.assign(test, await service.welcome());
  document.documentElement.lang = test.language;
  document.title = words("title");

  let progress = (await service.resume()) ?? (await consent().then(service.join));
  replace(footer, test.is_try_out && h("span", {}, words("try_out")), withdrawButton());
  Object.assign(test, openDevice(test.rates));
  let correction = null;
  while (progress.trial) {
    const values = await ask(progress, correction);
    try {
      showWaiting();
      progress = await service.answer(progress.trial.number, values);
      correction = null;
    } catch (error) {
      if (!service.isWrongAnswer(error)) throw error;
      correction = words(error.code);
    }
  }
  thank(progress);
}

function consent() {
  const { promise, resolve } = Promise.withResolvers();
  const paragraphs = ["instructions", "beeps", "duration", test.is_try_out && "try_out"];
  show(
    words("title"),
    paragraphs.map((key) => key && words(key) && h("p", {}, words(key))),
    h("p.consent", {}, words("consent")),
    h("button.primary", { onclick: resolve }, words("start")),
  );
  return promise;
}

async function ask({ trial, trials }, correction) {
  const signals = signalsIn(await soundOf(trial.number), trial);
  sounds.delete(trial.number - 1);
  // A failure is reported when that trial's turn comes.
  if (trial.number < trials) soundOf(trial.number + 1).catch(() => {});
  if (hasEnded) return new Promise(() => {});

  const about = ["level", "ears"].includes(trial.stage) ? trial.stage : trial.hint;
  const heading = {
    title: words(`${trial.stage}_title`, trial),
    notes: [
      about && h("p", {}, words(about)),
      trial.stage === "level" && test.isNarrow && h("p.correction", {}, words("narrow_device")),
      correction && h("p.correction", { role: "alert" }, correction),
    ],
  };
  const isMushra = trial.questions.includes("mushra");
  return (isMushra ? askMushra : askChoices)(trial, signals, heading);
}

function soundOf(number) {
  if (!sounds.has(number)) sounds.set(number, service.audioOf(number, test.rate));
  return sounds.get(number);
}

/** It fades in late, so that a quick answer shows nothing. */
function showWaiting() {
  show(h("span.waiting", {}, words("loading")));
}

function thank({ listener, completion_code: code }) {
  function startAgain() {
    keep({ secret: null });
    location.reload();
  }
  show(
    words("done_title"),
    h("p", {}, words(listener ? "done" : "try_out")),
    code && h("p.consent", {}, words("completion_code"), h("strong.code", {}, code)),
    listener && h("p.muted", {}, words("listener", { listener })),
    !link.participant && h("button", { onclick: startAgain }, words("another")),
  );
}

function withdrawButton() {
  async function onclick() {
    if (!confirm(words("confirm_withdrawal"))) return;
    await service.withdraw().then(() => end({ code: "withdrawn" }), end);
  }
  return h("button.quiet", { onclick }, words("withdraw"));
}

function end(error) {
  if (hasEnded) return;
  hasEnded = true;
  // So that the next person at this browser can start.
  if (error.code === "withdrawn") keep({ secret: null, unsent: null });
  replace(footer);
  show(document.title, h("p", { role: "alert" }, test.text[error.code] ?? error.message));
}

document.body.append(banner, main, footer);
addEventListener(service.WAITING, ({ detail }) => {
  say(banner, detail ? (detail.detail ?? test.text.offline ?? "No connection.") : "");
});
// Another test's link differs only after the "#", which loads no new page.
addEventListener("hashchange", () => location.reload());
takeTest().catch(end);
