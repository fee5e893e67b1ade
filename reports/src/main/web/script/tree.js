import { element, fill } from "./dom.js";
import { count, share, size } from "./format.js";
import { IS_LIVE, objectLink, viewLink } from "./links.js";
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

  /** An expression may begin in the nodes above, as `listeners->next` does, and an address may lie in an object. */
  function matches(node) {
    const { name, address, own } = node.data;
    if (!node.parent || !query()) {
      return false;
    }
    if (/^0x[\da-f]+$/.test(query()) && address !== "0x0") {
      const offset = BigInt(query()) - BigInt(address);
      if (address.includes(query()) || (offset >= 0 && offset < own.bytes / Math.max(1, own.objects))) {
        return true;
      }
    }
    const goesOn = Boolean(node.data.field) && expression(node).endsWith(query());
    // The links of a list have no nodes of their own.
    const isFolded = own.objects > 1 && /^(->|[.[])/.test(query().slice(expression(node).length));
    return name.toLowerCase().includes(query()) || goesOn || (isFolded && query().startsWith(expression(node)));
  }

  function search() {
    const all = root.descendants().filter(matches);
    const shown = all.sort((a, b) => b.value - a.value).slice(0, MAX_MATCHES);
    found = query() ? new Set(shown.flatMap((node) => node.ancestors())) : null;
    expanded = new Set(found ? shown.flatMap((node) => node.parent.ancestors()) : current.parent.ancestors());
    const cut = all.length > shown.length ? `, the largest ${MAX_MATCHES} shown` : "";
    status.textContent = found ? `${count(all.length)} found${cut}` : "";
    draw();
    list.scrollTop = 0;
    if (shown.length > 0) {
      bringIntoView(shown[0]);
    }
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
    const onclick = ({ target }) => {
      if (target.matches(".twisty")) {
        toggle(node);
      } else if (!target.closest("a")) {
        expanded.add(node);
        choose(node);
      }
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
        node.children && element("span.twisty", { title: "Open or close" }),
        element(matches(node) ? "mark" : "span", name),
        address !== "0x0" && !name.includes(address) && objectLink(address),
        IS_LIVE && address === "0x0" && viewLink("list", "objects", members(node)),
        doubtful && element("span.tag", "falsely kept"),
      ),
      element("span.number.faint", count(retained.objects, "object")),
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
    const isOpen = node?.children && expanded.has(node);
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
    if (action && node) {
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
    bringIntoView(node);
  }

  /** Only the list scrolls: the reader may be looking at the treemap. */
  function bringIntoView(node) {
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

/** The root's name, and the fields that lead from it to a node. */
function expression(node) {
  const [, root, ...below] = node.ancestors().reverse();
  return [root.data.key, ...below.map(({ data }) => data.field)].join("").toLowerCase();
}

/** The question whose answer has a node's objects: those of its type, below the nearest single object or root. */
function members(node) {
  const above = node.ancestors().find(({ data, depth }) => data.address !== "0x0" || depth === 1);
  const retainer = above.depth === 1 ? above.data.key : above.data.address;
  return { retainer, type: above === node ? "" : node.data.key };
}
