import { tryToken } from "./api.js";
import { h } from "./dom.js";
import { checkbox, field } from "./parts/controls.js";
import { form } from "./parts/form.js";
import { currentToken, keepToken } from "./token.js";

export function signInPage(onSignedIn) {
  const token = h("input", {
    type: "password",
    autocomplete: "current-password",
    pattern: "[ -~]+",
    required: true,
    autofocus: true,
  });
  const stay = checkbox("Stay signed in on this browser");

  async function signIn() {
    await tryToken(token.value.trim());
    keepToken(token.value.trim(), { acrossTabs: stay.control.checked });
    onSignedIn();
  }

  const why = currentToken() ? "Your token is no longer accepted." : "This service needs a token.";
  const element = h(
    "section.panel.narrow",
    {},
    h("h1", {}, "Sign in"),
    h("p.muted", {}, `${why} An administrator makes one with`),
    h("pre", {}, "earbench token create NAME --role read"),
    form({ action: "Sign in", onSubmit: signIn }, field("Token", token), stay),
  );
  return { title: "Sign in", element };
}
