import { callList, callName } from "./calls.js";
import { liveChart } from "./chart.js";
import { element, section } from "./dom.js";
import { flameGraph } from "./flame.js";
import { count, duration, largest, share, size, sum } from "./format.js";
import { barColumn, numberColumn, sortableTable, switcher, textColumn } from "./table.js";

export function profileFigures({ allocated, live, collections, sites, timeline }) {
  const pause = largest(timeline, (point) => point.pause_microseconds ?? 0);
  return [
    ["Live", size(live.bytes)],
    ["Allocated", size(allocated.bytes)],
    ["Collections", count(collections)],
    ["Longest pause seen", pause > 0 && duration(pause)],
    ["Samples", count(sum(sites, (site) => site.samples))],
  ];
}

export function profileSections(report) {
  const views = [
    { title: "Live", node: flameGraph(report.frames, "live") },
    { title: "Allocated", node: flameGraph(report.frames, "allocated") },
  ];
  return [
    section("Sites", sitesTable(report.sites)),
    section("Flame graph", switcher("Bytes", views).node),
    report.timeline.length > 0 && section("Timeline", timelineChart(report.timeline)),
  ];
}

function sitesTable(sites) {
  const calls = {
    ...textColumn("Allocated by", (site) => site.calls.map(callName).join(" ")),
    cell: (site) => [
      site.calls.length > 0 ? callList(site.calls) : "Sites of which no sample was drawn",
      site.growing && element("strong.growing", "keeps growing"),
    ],
  };
  const keeper = (site, { name, bytes }) =>
    element("li", element("code", name), " ", element("span.faint", share(bytes, sum(site.kept_by, (each) => each.bytes))));
  const keepers = {
    ...textColumn("Kept by", (site) => site.kept_by[0]?.name ?? ""),
    cell: (site) =>
      element(
        "ol.calls",
        site.kept_by.slice(0, 3).map((each) => keeper(site, each)),
      ),
  };
  const columns = [
    calls,
    keepers,
    barColumn("Live", (site) => site.live.bytes, sites),
    numberColumn("Allocated", (site) => site.allocated.bytes, size),
    numberColumn("Samples", (site) => site.samples),
  ];
  return sortableTable("Allocation sites", columns, sites).node;
}

function timelineChart(timeline) {
  const points = timeline.map((point) => ({ ...point, bytes: point.live_bytes }));
  const lead =
    "The dashed line is the heap's size, and the solid one the live bytes. The bars are pauses, to their own scale.";
  return [element("p.lead", lead), liveChart(points, 0)];
}
