import { element, facts } from "./dom.js";

const SIGNS = { pass: "✓", fail: "✕", incomplete: "?", error: "✕", warning: "!", note: "i" };

/** A verdict or a severity, told by its sign and its word as well as its colour. */
export function badge(word) {
  return element(`span.badge.${word}`, element("span.sign", { "aria-hidden": true }, SIGNS[word]), word);
}

/** The whole page. The summary starts with the verdict, if there is one. */
export function frame(report, { notice, figures, sections }) {
  const present = sections.filter(Boolean);
  const [, verdict, headline] = report.summary.match(/^(?:(pass|fail|incomplete): )?(.*)$/);
  const links = present.map((part) => element("a", { href: `#${part.id}` }, part.ariaLabel));
  return [
    element(
      "header",
      element("span.brand", element("b", "gclens"), ` ${report.command}`),
      element("nav", { "aria-label": "Sections" }, links),
      themeButton(),
    ),
    element(
      "main",
      element("h1", verdict && badge(verdict), element("span", headline)),
      notice && element("p.notice", notice),
      facts("dl.figures", figures),
      present,
    ),
    element("footer", document.querySelector("meta[name=generator]").content),
  ];
}

function themeButton() {
  const style = document.documentElement.style;
  const toggle = () => {
    const isDark = style.colorScheme
      ? style.colorScheme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    style.colorScheme = isDark ? "light" : "dark";
  };
  const label = "Switch between light and dark";
  return element("button.theme", { "aria-label": label, title: label, onclick: toggle });
}
