import { liveChart } from "./chart.js";
import { element, section } from "./dom.js";
import { findingCard } from "./findings.js";
import { count, largest, size, sum } from "./format.js";

export function runFigures({ run, snapshots }) {
  const peak = largest(snapshots, (snapshot) => snapshot.reachable.bytes);
  return [
    run.signal ? ["Killed by", run.signal] : ["Exit code", String(run.exit_code)],
    ["Most reachable at a check", peak > 0 && size(peak)],
    ["Collections", count(sum(run.programs, (program) => program.collections))],
    ["Checks", count(sum(run.programs, (program) => sum(Object.values(program.checks), Number)))],
  ];
}

export function collectionsSection({ run }) {
  return run.programs.length > 0 && section("Collections", run.programs.map(programAccount));
}

function programAccount({ name, processes, collections, checks, live_bytes: points, teardown }) {
  const others = Object.entries(checks)
    .filter(([moment, number]) => moment !== "collection" && number > 0)
    .map(([moment, number]) => `${moment.replace("_", " ")} ${count(number)}`);
  return [
    element("h3", name, processes > 1 && element("span.faint", `${count(processes)} processes`)),
    element(
      "p.lead",
      `Checked at ${count(checks.collection)} of ${count(collections, "collection")}.`,
      others.length > 0 && ` Checks at other moments: ${others.join(", ")}.`,
    ),
    // One point is no line, and a first collection has nothing live yet.
    points.length > 1 && liveChart(points, processes === 1 ? collections : 0),
    teardown.length > 0 && [
      element(
        "p.lead",
        "These were taken as teardown, and do not count: they were not seen while the program allocated.",
      ),
      teardown.map((finding) => findingCard(finding, false)),
    ],
  ];
}
