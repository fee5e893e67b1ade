import { callList } from "./calls.js";
import { element, facts, firstOf, goTo, jump, section } from "./dom.js";
import { badge } from "./frame.js";
import { objectLink } from "./links.js";
import { pathPicture } from "./path.js";

/** The first findings start open, except notes that follow something worse. */
const OPEN_FINDINGS = 3;
const FIRST_FINDINGS = 10;

/** Each of the `locators` gives, for a finding, a link to its place elsewhere on the page, or nothing. */
export function findingsSection(report, locators = []) {
  const { findings, broken_budgets: budgets } = report;
  const cards = findings.map((finding, position) => {
    const card = findingCard(finding, report.snapshots.length > 1, locators);
    card.open = position < OPEN_FINDINGS && (position === 0 || finding.severity !== "note");
    return card;
  });
  const calm = report.verdict === "incomplete" ? " in what could be seen" : "";
  return section(
    "Findings",
    budgets.map((sentence) => element("p.finding.plain", badge("error"), element("b", sentence))),
    firstOf(cards, FIRST_FINDINGS),
    findings.length + budgets.length === 0 && element("p.finding.plain", `Nothing to report${calm}.`),
  );
}

export function findingCard(finding, namesSource, locators = []) {
  const { holder } = finding;
  return element(
    `details.finding.${finding.severity}`,
    { "data-fingerprint": finding.fingerprint, "data-source": finding.source },
    element(
      "summary",
      badge(finding.severity),
      element("h3", namesSource && `${finding.source}: `, finding.headline),
      element("code.faint", `${finding.rule}: ${finding.cause}`),
    ),
    element(
      "div.body",
      finding.path.length > 0 && pathPicture(finding.path),
      element(
        "div.account",
        element("h4", `Evidence (${finding.confidence})`),
        element("p", finding.message),
        finding.sites && sitesOf(finding.sites),
        element("div.fix", element("h4", "Fix"), element("p", finding.fix)),
        facts("dl.facts", [
          ["Holder", element("code", holder.name)],
          ["Source", holder.file && element("code", `${holder.file}:${holder.line}`)],
          ["Examples", finding.examples.length > 0 && finding.examples.slice(0, 3).map((address) => [objectLink(address), " "])],
          ["Fingerprint", element("code", finding.fingerprint)],
        ]),
        element(
          "p.actions",
          locators.map((locate) => locate(finding)),
        ),
      ),
    ),
  );
}

function sitesOf({ holder, object, use }) {
  const sites = [["Holder allocated by", holder], ["Object allocated by", object], ["Pointer used by", use]];
  const known = sites.filter(([, calls]) => calls);
  return known.length > 0
    ? known.map(([title, calls]) => element("div.site", element("h4", title), callList(calls)))
    : element("p.faint", "Its allocations were not among those recorded.");
}

/** To the first card of a snapshot, or of a fingerprint. */
export function findingLink(label, key, value) {
  const open = () => {
    const card = [...document.querySelectorAll(".finding")].find((one) => one.dataset[key] === value);
    goTo(card.querySelector("summary"));
  };
  return jump(label, open);
}
