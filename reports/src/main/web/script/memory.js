import { blockMap } from "./block-map.js";
import { element, jump, section } from "./dom.js";
import { share, size, sum } from "./format.js";
import { PARTS, bytesOf } from "./parts.js";

export const OWNER_TITLES = { collector: "Heap and collector", malloc: "malloc", stacks: "Stacks", other: "Other" };

/** A larger ratio says only that almost nothing is live. */
const MAX_RATIO = 1000;

/** Why the process is larger than its live data. `locate` links a finding to its objects in the block map. */
export function memorySection(report) {
  const map = blockMap(report);
  const parts = PARTS.map((part) => ({ ...part, bytes: sum(report.tiles, (tile) => bytesOf(tile, part)) })).filter(
    (part) => part.bytes > 0,
  );
  const isResident = report.owners.some((owner) => "resident_bytes" in owner);
  const owners = ownerEntries(report, isResident).filter((owner) => owner.bytes > 0);
  const node = section(
    "Memory",
    element(
      "p.lead",
      comparison(
        parts,
        sum(owners, (owner) => owner.bytes),
        isResident,
      ),
    ),
    element(
      "div.ledgers",
      ledger("The heap", parts, map.isolate),
      ledger(`The process, ${isResident ? "resident" : "mapped"} and writable`, owners),
    ),
    report.tiles.length > 0 && [element("h3", "Block map"), map.node],
  );

  function locate({ examples: [address] }) {
    const holds = (region) => BigInt(region.start) <= BigInt(address) && BigInt(address) < BigInt(region.end);
    return (
      address &&
      report.regions.some((region) => region.role === "heap" && holds(region)) &&
      jump(`Show the object at ${address} in the block map`, () => map.reveal(address))
    );
  }

  return { node, locate };
}

/** The heap is told from the collector's records only by size, so not in what is resident. */
function ownerEntries({ owners, heap }, isResident) {
  return owners.flatMap(({ name, mapped_bytes: mapped, resident_bytes: resident }) =>
    name === "collector" && !isResident
      ? [
          { key: "owner-collector", title: "The heap", bytes: heap.size_bytes },
          { key: "internal", title: "The collector's records", bytes: mapped - heap.size_bytes },
        ]
      : { key: `owner-${name}`, title: OWNER_TITLES[name], bytes: isResident ? resident : mapped },
  );
}

function comparison(parts, processBytes, isResident) {
  const live = parts.find((part) => part.key === "live")?.bytes;
  const heapBytes = sum(parts, (part) => part.bytes);
  const times = (bytes) => {
    const ratio = bytes / live;
    return ratio < MAX_RATIO && [" (", element("b", `${ratio.toFixed(ratio < 10 ? 1 : 0)} times`), " as much)"];
  };
  const [most] = parts.filter((part) => part.key !== "live").sort((a, b) => b.bytes - a.bytes);
  return [
    live ? ["For ", element("b", size(live)), " of live data, the "] : "No data is known to be live. The ",
    `heap has ${size(heapBytes)}`,
    times(heapBytes),
    `, and the process has ${size(processBytes)} ${isResident ? "resident" : "mapped"}`,
    times(processBytes),
    ".",
    most && ` The largest part of the heap that is not live: ${most.title.toLowerCase()}, ${size(most.bytes)}.`,
  ];
}

/** A stacked bar over its legend. With `isolate`, each entry is a button that singles out its part. */
function ledger(title, entries, isolate) {
  const total = sum(entries, (entry) => entry.bytes);
  const lines = entries.map((entry) =>
    element(
      isolate ? "button.entry" : "div.entry",
      isolate && { "aria-pressed": false, title: "Single out in the block map", onclick: () => toggle(entry) },
      element(`span.swatch.paint.${entry.key}`),
      element("span", entry.title, entry.meaning && element("span.faint.meaning", entry.meaning)),
      element("span.number", size(entry.bytes)),
      element("span.number.faint", share(entry.bytes, total)),
    ),
  );

  function toggle(entry) {
    const line = lines[entries.indexOf(entry)];
    const chosen = line.ariaPressed === "false";
    lines.forEach((other) => (other.ariaPressed = chosen && other === line));
    isolate(chosen && entry);
  }

  const segments = entries.map((entry) =>
    element(`span.paint.${entry.key}`, { title: entry.title, style: { "flex-grow": entry.bytes } }),
  );
  return element(
    "div",
    element("h3", title, element("span.faint", size(total))),
    element("div.stack", { "aria-hidden": true }, segments),
    lines,
  );
}
