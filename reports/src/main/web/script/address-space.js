import { element, fill, jump, section } from "./dom.js";
import { findingLink } from "./findings.js";
import { count, size } from "./format.js";
import { numberColumn, sortableTable, switcher, textColumn } from "./table.js";

const LANES = {
  heap: "Heap sections",
  root: "Scanned roots",
  stack: "Scanned stacks",
  unscanned: "Not scanned",
  mixed: "Minor ranges",
};
const TREATMENTS = { heap: "heap", root: "scanned", stack: "scanned", unscanned: "not scanned", mixed: "mixed" };

/** A smaller gap between two regions is not drawn. */
const WIDE_GAP = 1n << 24n;
const MAX_LINKS = 3;

/** `locate` links a finding to the region of its holder. */
export function addressSpaceSection({ window: plausible, regions, findings }) {
  const holding = (...roles) =>
    regions
      .filter((region) => roles.includes(region.role) && (region.pointers > 0 || region.findings.length > 0))
      .sort((a, b) => b.findings.length - a.findings.length || b.pointers - a.pointers);
  const views = [
    ["Unscanned, with pointers", holding("unscanned")],
    ["Roots with pointers", holding("root", "stack")],
    ["Heap sections", regions.filter((region) => region.role === "heap")],
    ["All", regions],
  ]
    .filter(([, rows]) => rows.length > 0)
    .map(([title, rows]) => ({ title: `${title} (${count(rows.length)})`, rows, ...regionTable(rows) }));
  if (views.length === 0) {
    return { locate: () => null };
  }
  const tables = switcher("Ranges to list", views);

  const followed = element("p.readout", { role: "status" });
  function reveal(region, holder) {
    fill(followed, holder && ["The holder ", element("code", holder.name), " lies in the marked range."]);
    const view = views.find(({ rows }) => rows.includes(region));
    tables.choose(view);
    view.reveal(region);
  }

  function locate({ fingerprint, holder }) {
    const region = regions.find((one) => one.findings.includes(fingerprint));
    return region && jump("Show the holder in the address space", () => reveal(region, holder));
  }

  const node = section(
    "Address space",
    element(
      "p.lead",
      "The collector follows a word only if it lies in scanned memory, and its value in the plausible-heap window, ",
      `the ${size(Number(BigInt(plausible.end) - BigInt(plausible.start)))} from `,
      [element("code", plausible.start), " to ", element("code", plausible.end), "."],
    ),
    lanesPicture(plausible, regions, findings, reveal),
    element(
      "p.readout",
      "Addresses rise to the right, and widths are not to scale. ",
      "A solid range holds heap pointers, and a hollow one none. The sign ! marks the holder of a finding. ",
      "Not every unscanned pointer is a fault: many are stale, or lead to objects that are kept anyway.",
    ),
    followed,
    tables.node,
  );
  return { node, locate };
}

/** A grid with a column for each region and each wide gap. The table says the same to a screen reader. */
function lanesPicture(plausible, regions, findings, reveal) {
  const roles = Object.keys(LANES).filter((role) => regions.some((region) => region.role === role));
  const widths = ["auto"];
  const inWindow = [];
  const place = (width, row) => ({ "grid-column": widths.push(`minmax(0, ${width}fr)`), "grid-row": row });
  const shapes = regions.map((region, position) => {
    const gap = position > 0 ? BigInt(region.start) - BigInt(regions[position - 1].end) : 0n;
    const before =
      gap >= WIDE_GAP &&
      element("span.gap", {
        title: `a gap of ${size(Number(gap))}`,
        style: place(8 + regions.length / 5, `2 / span ${roles.length}`),
      });
    const isSolid = region.pointers > 0 || region.role === "heap";
    // A small range that matters must not vanish among hundreds of large ones.
    const least = isSolid ? regions.length / 3 : 0;
    const width = Math.max(least, Math.max(1, Math.log2(region.bytes) - 8) ** 1.5);
    const style = place(width, roles.indexOf(region.role) + 2);
    if (BigInt(region.start) < BigInt(plausible.end) && BigInt(plausible.start) < BigInt(region.end)) {
      inWindow.push(widths.length);
    }
    const worst = findings.find(({ fingerprint }) => region.findings.includes(fingerprint));
    const look = worst ? `blamed.${worst.severity}` : isSolid ? "solid" : "";
    const title = `${region.name}, ${size(region.bytes)} at ${region.start}`;
    const onclick = () => reveal(region);
    return [before, element(`span.region.in-${region.role}.${look}`, { title, style, onclick })];
  });
  const span = { "grid-column": `${inWindow[0]} / ${inWindow.at(-1) + 1}`, "grid-row": `1 / span ${roles.length + 1}` };
  const label = (text, row) => element("span.lane", { style: { "grid-row": row } }, text);
  return element(
    "div.lanes",
    { "aria-hidden": true, style: { "grid-template-columns": widths.join(" ") } },
    label("Window", 1),
    roles.map((role, position) => label(LANES[role], position + 2)),
    inWindow.length > 0 && element("span.window", { style: span }),
    shapes,
  );
}

function regionTable(regions) {
  const address = (region) => element("code", `${region.start}–${region.end}`);
  const name = (region) => [
    region.name,
    region.findings.slice(0, MAX_LINKS).map((fingerprint) => [" ", findingLink("finding", "fingerprint", fingerprint)]),
  ];
  const columns = [
    { ...textColumn("Range", (region) => BigInt(region.start)), cell: address },
    { ...textColumn("What it is", (region) => region.name, "name"), cell: name },
    textColumn("Collector", (region) => TREATMENTS[region.role]),
    numberColumn("Size", (region) => region.bytes, size),
    numberColumn("Pointers", (region) => region.pointers),
  ];
  return sortableTable("Ranges", columns, regions);
}
