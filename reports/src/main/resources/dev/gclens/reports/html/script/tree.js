import { element, fill } from "./dom.js";
import { count, share, size } from "./format.js";
import { meter } from "./table.js";

const MAX_MATCHES = 100;

/** The dominator tree. `choose` is told of the node that the reader asks for; `select` opens the way to one. */
export function retainerTree(root, choose) {
  let expanded = new Set([root]);
  let current = root.children[0];
  let rows = new Map();
  /** During a search, its matches and what lies above them. */
  let found = null;
  const list = element("div.tree", { role: "tree", "aria-label": "Dominator tree", onkeydown });
  const status = element("span.faint", { role: "status" });
  const input = element("input", { type: "search", placeholder: "Search by name or address", oninput: search });
  input.ariaLabel = "Search the retainers";
  const query = () => input.value.trim().toLowerCase();

  function matches({ data, parent }) {
    const texts = parent && query() ? [data.name.toLowerCase(), data.address === "0x0" ? "" : data.address] : [];
    return texts.some((text) => text.includes(query()));
  }

  function search() {
    const all = root.descendants().filter(matches);
    const shown = all.sort((a, b) => b.value - a.value).slice(0, MAX_MATCHES);
    found = query() ? new Set(shown.flatMap((node) => node.ancestors())) : null;
    expanded = new Set(found ? shown.flatMap((node) => node.parent.ancestors()) : current.parent.ancestors());
    const cut = all.length > shown.length ? `, the largest ${MAX_MATCHES} shown` : "";
    status.textContent = found ? `${count(all.length)} found${cut}` : "";
    draw();
  }

  function below(node, isFiltered) {
    const children = expanded.has(node) ? (node.children ?? []) : [];
    const hidesSome = isFiltered && !matches(node);
    return children
      .filter((child) => !hidesSome || found.has(child))
      .flatMap((child) => [child, ...below(child, hidesSome)]);
  }

  function draw() {
    const hadFocus = list.contains(document.activeElement);
    rows = new Map(below(root, found !== null).map((node) => [node, row(node)]));
    fill(list, [...rows.values()]);
    const stop = rows.get(current) ?? list.firstChild;
    stop?.setAttribute("tabindex", 0);
    if (hadFocus) {
      stop.focus();
    }
  }

  function row(node) {
    const { name, address, retained, doubtful } = node.data;
    const onclick = () => {
      choose(node);
      toggle(node);
    };
    return element(
      "div.row",
      {
        role: "treeitem",
        tabindex: -1,
        "aria-level": node.depth,
        "aria-selected": node === current,
        "aria-expanded": node.children && expanded.has(node),
        style: { "--depth": node.depth - 1 },
        onclick,
      },
      element(
        "span.name",
        element(matches(node) ? "mark" : "span", name),
        address !== "0x0" && !name.includes(address) && element("code.faint.optional", address),
        doubtful && element("span.tag", "falsely kept"),
      ),
      element("span.number.faint.optional", count(retained.objects, "object")),
      element("span.number", size(retained.bytes), meter(node.value, root.value)),
      element("span.number.faint", share(node.value, root.value)),
    );
  }

  function toggle(node) {
    if (!expanded.delete(node)) {
      expanded.add(node);
    }
    draw();
  }

  function onkeydown(event) {
    const nodes = [...rows.keys()];
    const position = [...rows.values()].indexOf(event.target);
    const node = nodes[position];
    const isOpen = node.children && expanded.has(node);
    const move = (target) => rows.has(target) && select(target);
    const action = {
      ArrowUp: () => move(nodes[position - 1]),
      ArrowDown: () => move(nodes[position + 1]),
      Home: () => move(nodes[0]),
      End: () => move(nodes.at(-1)),
      ArrowRight: () => node.children && (isOpen ? move(nodes[position + 1]) : toggle(node)),
      ArrowLeft: () => (isOpen ? toggle(node) : move(node.parent)),
      Enter: () => choose(node),
    }[event.key];
    if (action) {
      event.preventDefault();
      current = node;
      action();
    }
  }

  function select(node) {
    current = node;
    for (const above of node.parent.ancestors()) {
      expanded.add(above);
    }
    node.ancestors().forEach((above) => found?.add(above));
    draw();
    // Only the list scrolls: the reader may be looking at the treemap.
    const top = rows.get(node).offsetTop;
    if (top < list.scrollTop || top >= list.scrollTop + list.clientHeight) {
      list.scrollTop = top - list.clientHeight / 3;
    }
  }

  // The way to the largest pile starts open.
  for (let node = current; node && (node.depth === 1 || node.value >= root.value / 2); node = node.children?.[0]) {
    expanded.add(node);
  }
  draw();
  return { node: element("div", element("p.search", input, status), list), select };
}
