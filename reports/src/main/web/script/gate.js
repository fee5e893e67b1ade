// What analyze, check and run have in common, besides their findings.

import { element, facts, section } from "./dom.js";
import { findingLink } from "./findings.js";
import { count, size } from "./format.js";
import { badge } from "./frame.js";
import { numberColumn, sortableTable, textColumn } from "./table.js";

export function crashNotice({ crash, snapshots }) {
  if (!crash || snapshots.length > 1) {
    return null;
  }
  const address = crash.fault_address ? ` at ${crash.fault_address}` : "";
  return `The program ended with ${crash.signal} in ${crash.thread}${address}${crash.place && `, ${crash.place}`}. ${crash.explanation}`;
}

export function tally({ bytes, objects }) {
  return [size(bytes), element("small", count(objects, "object"))];
}

/** Several snapshots have no one heap. */
export function heapFigures({ snapshots, heap, collector }) {
  return snapshots.length === 1
    ? [
        ["Reachable", tally(heap.reachable)],
        ["Possibly reachable", heap.possible.objects > 0 && tally(heap.possible)],
        ["Unreachable", tally(heap.unreachable)],
        ["Heap", size(heap.size_bytes)],
        ["Collections", "collections" in collector && count(collector.collections)],
      ]
    : [];
}

export function snapshotsSection({ snapshots, findings }) {
  const having = (row, severity) => findings.filter((one) => one.source === row.source && one.severity === severity);
  const name = (row) =>
    findings.some((one) => one.source === row.source) ? findingLink(row.source, "source", row.source) : row.source;
  const columns = [
    { ...textColumn("Verdict", (row) => row.verdict), cell: (row) => badge(row.verdict) },
    { ...textColumn("Snapshot", (row) => row.source, "name"), cell: name },
    numberColumn("Errors", (row) => having(row, "error").length),
    numberColumn("Warnings", (row) => having(row, "warning").length),
    numberColumn("Reachable", (row) => row.reachable.bytes, size),
    numberColumn("Objects", (row) => row.reachable.objects),
  ];
  const worstFirst = snapshots.toSorted((a, b) => (a.verdict === "pass") - (b.verdict === "pass"));
  return snapshots.length > 1 && section("Snapshots", sortableTable("Snapshots", columns, worstFirst).node);
}

export function limitsSection({ limits }) {
  return limits.length > 0 && section("Limits", element("p.lead", "What could not be seen."), sentences(limits));
}

export function suppressedSection({ suppressed, unused_entries: unused }) {
  const reason = (entry) => `${entry.reason} (${entry.origin})`;
  return (
    suppressed.length + unused.length > 0 &&
    section(
      "Suppressed",
      sentences(suppressed.map((finding) => `${finding.headline}: ${reason(finding.entry)}`)),
      unused.length > 0 && [element("h3", "Entries that match no finding"), sentences(unused.map(reason))],
    )
  );
}

export function collectorSection({ snapshots, program, architecture, collector }) {
  const { bytes_since_collection: since, collection_threshold_bytes: threshold } = collector;
  const next = threshold ? `; the next starts at ${size(threshold)}` : "";
  return (
    snapshots.length === 1 &&
    section(
      "Collector",
      facts("dl.facts", [
        ["Program", `${program} (${architecture})`],
        ["Collector", `${collector.name} ${collector.version}`],
        ["Runtime", collector.runtime],
        ["Settings", collector.settings.join(", ")],
        ["Phase", collector.phase],
        ["Allocated", since >= 0 && `${size(since)} since the last collection${next}`],
        ...(collector.figures ?? []).map((figure) => [figure.name, figure.description]),
      ]),
    )
  );
}

function sentences(texts) {
  return element(
    "ul.sentences",
    texts.map((text) => element("li", text)),
  );
}
