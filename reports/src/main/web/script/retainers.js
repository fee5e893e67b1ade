import { element, section } from "./dom.js";
import { sum } from "./format.js";
import { retainerTree } from "./tree.js";
import { treemap } from "./treemap.js";

/** The treemap and the tree, each of which follows the other. */
export function retainersSection({ retainers }) {
  if (retainers.length === 0) {
    return null;
  }
  const bytes = sum(retainers, (retainer) => retainer.retained.bytes);
  const root = d3.hierarchy({ name: "All roots", retained: { bytes }, children: retainers });
  root.each((node) => (node.value = node.data.retained.bytes));
  const map = treemap(root, choose);
  const tree = retainerTree(root, choose);

  const earlier = [];
  let current = root;
  function show(node) {
    current = node;
    map.zoom(node);
    if (node !== root) {
      tree.select(node);
    }
  }
  function choose(node) {
    if (node !== current) {
      earlier.push(current);
    }
    show(node);
  }
  show(root);
  const part = section(
    "Retainers",
    element(
      "p.lead",
      "A box is as large as what would be freed without it, and its bare part is its own objects. ",
      "What several roots share is listed under one of them, with the others' names. ",
      "Choose a box to zoom in; Escape undoes that.",
    ),
    map.node,
    element("h3", "Dominator tree"),
    tree.node,
  );
  part.addEventListener("keydown", (event) => event.key === "Escape" && earlier.length > 0 && show(earlier.pop()));
  return part;
}
