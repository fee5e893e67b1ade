// The page of diff.

import { element, firstOf, section } from "./dom.js";
import { count, largest, percent, signed, size } from "./format.js";
import { badge } from "./frame.js";
import { tally } from "./gate.js";
import { OWNER_TITLES } from "./memory.js";
import { numberColumn, sortableTable, textColumn } from "./table.js";

const OPEN_CONTAINERS = 3;
const FIRST_CONTAINERS = 12;

const grownObjects = (change) => change.after.objects - change.before.objects;
const signedSize = (bytes) => signed(bytes, size);

export function growthFigures({ total, max_growth_bytes: allowed }) {
  const objects = signed(grownObjects(total), (number) => count(number, "object"));
  return [
    ["Reachable before", tally(total.before)],
    ["Reachable after", tally(total.after)],
    ["Change", [signedSize(total.grown_bytes), element("small", objects)]],
    ["Allowed growth", allowed >= 0 && size(allowed)],
  ];
}

export function growthSections({ containers, over_budget: excesses, types, owners }) {
  const scale = largest(containers, (container) => Math.max(container.before.bytes, container.after.bytes));
  const grown = containers.filter((container) => container.grown_bytes >= 0);
  const shrunk = containers.filter((container) => container.grown_bytes < 0).reverse();
  return [
    section(
      "Growth by path",
      element(
        "p.lead",
        grown.length > 0
          ? "Each variable or field, and the paths below it. The hatched part of a bar is new."
          : "Nothing grew.",
      ),
      containerList(grown, scale, excesses),
    ),
    shrunk.length > 0 && section("What shrank", containerList(shrunk, scale, excesses)),
    types.length > 0 && section("By type", typeTable(types)),
    section("By owner", ownerTable(owners)),
  ];
}

function containerList(containers, scale, excesses) {
  const entries = containers.map((container, position) => {
    const line = changeLine(container, scale, excesses.includes(container.name) && badge("fail"));
    const paths = container.paths.toSorted((a, b) => Math.abs(b.grown_bytes) - Math.abs(a.grown_bytes));
    return element(
      "details.container",
      { open: position < OPEN_CONTAINERS ? "" : undefined },
      element("summary.change", line),
      paths.map((path) => element("div.change", changeLine(path, scale))),
    );
  });
  return firstOf(entries, FIRST_CONTAINERS);
}

function changeLine(change, scale, verdict) {
  const { name, before, after, grown_bytes: grown } = change;
  const part = (paint, bytes) => element(`span.paint.${paint}`, { style: { width: percent(bytes, scale) } });
  return [
    element("span.name", element("code", name), verdict),
    element("b.number", signedSize(grown)),
    element(
      "span.bar",
      part("stayed", Math.min(before.bytes, after.bytes)),
      part(grown > 0 ? "came" : "went", Math.abs(grown)),
    ),
    element("span.number.faint", `${size(before.bytes)} → ${size(after.bytes)}`),
    element(
      "span.number.faint",
      signed(grownObjects(change), (number) => count(number, "object")),
    ),
  ];
}

function changeColumns(title) {
  return [
    textColumn(title, (row) => row.name, "name"),
    numberColumn("Before", (row) => row.before.bytes, size),
    numberColumn("After", (row) => row.after.bytes, size),
    numberColumn("Change", (row) => row.after.bytes - row.before.bytes, signedSize),
  ];
}

function typeTable(types) {
  const objects = numberColumn("Objects", grownObjects, (number) => signed(number, count));
  const rows = types.toSorted((a, b) => Math.abs(b.grown_bytes) - Math.abs(a.grown_bytes));
  return sortableTable("By type", [...changeColumns("Type"), objects], rows).node;
}

function ownerTable(owners) {
  const measure = owners.some((owner) => "resident_bytes_after" in owner) ? "resident" : "mapped";
  const rows = owners.map((owner) => ({
    name: OWNER_TITLES[owner.name],
    before: { bytes: owner[`${measure}_bytes_before`] },
    after: { bytes: owner[`${measure}_bytes_after`] },
  }));
  return sortableTable("By owner", changeColumns(`Writable memory, ${measure}`), rows).node;
}
