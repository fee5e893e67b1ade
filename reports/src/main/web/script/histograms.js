import { section } from "./dom.js";
import { size } from "./format.js";
import { viewLink } from "./links.js";
import { barColumn, numberColumn, sortableTable, switcher, textColumn } from "./table.js";

export function objectsSection(report) {
  const { retainers } = report;
  const [types, sizeClasses] = [report.types, report.size_classes].map((rows) =>
    rows.toSorted((a, b) => b.reachable.bytes - a.reachable.bytes),
  );
  const name = (title) => textColumn(title, (row) => row.name, "name");
  const linked = (title, question) => ({
    ...name(title),
    cell: (row) => (question(row) ? viewLink(row.name, "objects", question(row)) : row.name),
  });
  const cell = numberColumn("Cell", (row) => row.cell_size, size);
  const byRoot = [
    linked("Root", (row) => row.key && { retainer: row.key }),
    barColumn("Retained", (row) => row.retained.bytes, retainers),
    numberColumn("Objects", (row) => row.retained.objects),
  ];
  const views = [
    ["By type", [linked("Type", (row) => ({ type: row.name })), ...stateColumns(types)], types],
    ["By size class", [name("Kind"), cell, ...stateColumns(sizeClasses)], sizeClasses],
    ["By root", byRoot, retainers],
  ]
    .filter(([, , rows]) => rows.length > 0)
    .map(([title, columns, rows]) => ({ title, ...sortableTable(title, columns, rows) }));
  return views.length > 0 && section("Objects", switcher("Grouping", views).node);
}

function stateColumns(rows) {
  return [
    barColumn("Reachable", (row) => row.reachable.bytes, rows),
    numberColumn("Objects", (row) => row.reachable.objects),
    numberColumn("Unreachable", (row) => row.unreachable.bytes, size),
    numberColumn("Unreachable objects", (row) => row.unreachable.objects),
  ];
}
