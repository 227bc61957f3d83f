// A study's listening tests: making one, and following those that exist.

import { get } from "../api.js";
import { h, replace } from "../dom.js";
import { studyHeading } from "../parts/heading.js";
import { empty } from "../parts/notices.js";
import { panel } from "../parts/panel.js";
import { newTestPanel } from "./new-test.js";
import { testPanel } from "./test.js";

export async function listeningPage([name], signal) {
  const [study, tests] = await Promise.all([
    get(["studies", name]),
    get(["listening-tests"], { study: name }),
  ]);
  const none = panel({
    title: "No test yet",
    body: empty("Make one, and send its link to your listeners. Their votes land in this study."),
  });
  const panels = tests.items.map((test) => testPanel(test, signal));
  const list = h("div.stack", {}, panels.length ? panels : none);
  const side = h("div.stack");

  function onCreated(invitation) {
    none.remove();
    list.prepend(testPanel(invitation, signal));
  }

  return {
    title: `Listen to ${name}`,
    element: h(
      "div.stack",
      {},
      studyHeading(study, "Listen"),
      h("div.listening-tests", {}, list, side),
    ),
    update: (query) => replace(side, newTestPanel(name, query.get("baseline"), onCreated)),
  };
}
