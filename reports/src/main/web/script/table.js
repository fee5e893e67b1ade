import { element, fill, goTo } from "./dom.js";
import { count, largest, percent, size } from "./format.js";

const FIRST_ROWS = 12;

// A column has a title, the key that it sorts by, its cell's contents, and the classes of its cells.

export function textColumn(title, key, classes = "") {
  return { title, key, cell: key, classes };
}

export function numberColumn(title, key, spell = count, classes = "") {
  return { title, key, cell: (row) => (key(row) ? spell(key(row)) : "–"), classes: `number.${classes}`, falls: true };
}

/** Sizes, each with a bar on the scale of the largest. */
export function barColumn(title, key, rows) {
  const most = largest(rows, key);
  const column = numberColumn(title, key, size);
  return { ...column, cell: (row) => [column.cell(row), meter(key(row), most)] };
}

export function meter(part, whole) {
  return element("span.meter", element("span", { style: { width: percent(part, whole) } }));
}

/** A table that starts with its first rows, in the order given. `reveal` goes to a row wherever it is. */
export function sortableTable(label, columns, rows) {
  const sorted = [...rows];
  const body = element("tbody");
  const more = element("button.more", {
    onclick: () => draw(body.rows.length === rows.length ? FIRST_ROWS : Infinity),
  });
  const headers = columns.map((column) =>
    element(`th.${column.classes}`, { scope: "col" }, element("button", { onclick: () => sort(column) }, column.title)),
  );

  function sort(column) {
    const header = headers[columns.indexOf(column)];
    const falls = header.ariaSort ? header.ariaSort === "ascending" : column.falls;
    headers.forEach((other) => other.removeAttribute("aria-sort"));
    header.ariaSort = falls ? "descending" : "ascending";
    sorted.sort((a, b) => (falls ? -1 : 1) * ((column.key(a) > column.key(b)) - (column.key(a) < column.key(b))));
    draw(body.rows.length);
  }

  function draw(limit) {
    const line = (row) => columns.map((column) => element(`td.${column.classes}`, column.cell(row)));
    fill(
      body,
      sorted.slice(0, limit).map((row) => element("tr", { tabindex: -1 }, line(row))),
    );
    more.hidden = rows.length <= FIRST_ROWS;
    more.textContent = limit < rows.length ? `Show all ${count(rows.length)}` : "Show fewer";
  }

  function reveal(row) {
    const position = sorted.indexOf(row);
    if (position >= body.rows.length) {
      draw(Infinity);
    }
    goTo(body.rows[position]);
  }

  draw(FIRST_ROWS);
  const table = element("table", { "aria-label": label }, element("thead", element("tr", headers)), body);
  return { node: element("div.table", table, more), reveal };
}

/** Rows of cells that come in their order. `columns` has the class of each title's cells. */
export function plainTable(label, columns, rows) {
  const classes = Object.values(columns);
  const headers = Object.entries(columns).map(([title, look]) => element(`th.${look}`, { scope: "col" }, title));
  const line = (cells) =>
    element(
      "tr",
      cells.map((cell, position) => element(`td.${classes[position]}`, cell)),
    );
  const parts = [element("thead", element("tr", headers)), element("tbody", rows.map(line))];
  return element("div.table", element("table", { "aria-label": label }, parts));
}

/** Shows one of several views at a time. A view has a title and a node. */
export function switcher(label, views) {
  const shown = element("div");
  const buttons = views.map((view) => element("button", { onclick: () => choose(view) }, view.title));

  function choose(view) {
    buttons.forEach((button, position) => (button.ariaPressed = views[position] === view));
    fill(shown, view.node);
  }

  choose(views[0]);
  return {
    node: element("div", element("div.switch", { role: "group", "aria-label": label }, buttons), shown),
    choose,
  };
}
