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

  function choose(node) {
    map.zoom(node);
    if (node !== root) {
      tree.select(node);
    }
  }

  choose(root);
  return section(
    "Retainers",
    element(
      "p.lead",
      "A box is as large as what would be freed without it, and its bare part is its own objects. ",
      "Choose one to zoom in; Escape zooms out.",
    ),
    map.node,
    element("h3", "Dominator tree"),
    tree.node,
  );
}
