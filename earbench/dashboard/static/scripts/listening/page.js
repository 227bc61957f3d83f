// A study's listening tests: making one, and following those that exist.

import { get } from "../api.js";
import { h } from "../dom.js";
import { studyHeading } from "../parts/heading.js";
import { empty } from "../parts/notices.js";
import { Slot, panel } from "../parts/panel.js";
import { Watch } from "../parts/watch.js";
import { may } from "../role.js";
import { newTestPanel } from "./new-test.js";
import { testPanel } from "./test.js";

export async function listeningPage([name], signal) {
  const advice = may("write")
    ? "Make one, and send its link to your listeners. Their votes land in this study."
    : "Making one takes a token with the write role.";
  const none = panel({ title: "No test yet", body: empty(advice) });
  const list = h("div.stack", {}, none);
  const side = may("write") && new Slot("div.stack");
  const shown = new Set();

  function add(test) {
    if (shown.has(test.name)) return;
    shown.add(test.name);
    none.remove();
    list.prepend(testPanel(test, signal));
  }

  function update(query) {
    const baseline = query.get("baseline");
    if (side) side.showNow({ baseline }, () => newTestPanel(name, baseline, add));
  }

  const study = await get(["studies", name]);
  await new Watch(signal).start(
    () => get(["listening-tests"], { study: name }),
    (tests) => tests.items.toReversed().forEach(add),
  );
  const content = side ? h("div.listening-tests", {}, list, side.element) : list;
  const element = h("div.stack", {}, studyHeading(study, "Listen"), content);
  return { title: `Listen to ${name}`, element, update };
}
