import { addresses } from "../address.js";
import { h, svg } from "../dom.js";
import { report } from "../embedded.js";
import { moment } from "../format.js";
import { currentToken, signOut } from "../token.js";

export function topBar() {
  const logo = svg(
    "svg",
    { viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("rect", { width: 24, height: 24, rx: 6 }),
    svg("path", { d: "M6 10.5v3M10 6.5v11M14 8.5v7M18 11v2" }),
  );
  const brand = h("a.brand", { href: addresses.home() }, logo, "earbench");
  if (report) return [brand, h("span.muted", {}, `Report of ${moment(report.made_at)}`)];
  return [
    brand,
    h(
      "nav",
      { "aria-label": "Service" },
      h("a", { href: addresses.home() }, "Studies"),
      h("a", { href: "docs" }, "API"),
      currentToken() && h("button.plain", { onclick: signOut }, "Sign out"),
    ),
  ];
}
