import { element, fill } from "./dom.js";
import { count, size } from "./format.js";

const TITLE_HEIGHT = 22;
const TREEMAP_DEPTH = 5;
/** A node that passes on this much to one child shares a box with it. */
const PASSED_ON = 0.98;
const HUES = [250, 185, 300, 145, 220, 330];

/** Nested boxes, sized by what they retain. `choose` is told of the node that the reader asks for; `zoom` shows one. */
export function treemap(root, choose) {
  let top = root;
  const trail = element("nav.trail", { "aria-label": "Zoom" });
  const style = { "--leaves": root.leaves().length };
  const canvas = element("div.treemap", {
    role: "group",
    "aria-label": "Treemap of retained size",
    tabindex: -1,
    style,
  });
  function draw() {
    // The layout has nodes of its own, whose data are the tree's.
    const layout = d3.hierarchy(top, (node) => (node === top ? node : chain(node).at(-1)).children);
    layout.each((box) => (box.value = box.data.value));
    d3
      .treemap()
      .size([canvas.clientWidth, canvas.clientHeight])
      .paddingInner(2)
      .paddingOuter((box) => (box.data === root ? 0 : 3))
      .paddingTop((box) => (box.data === root ? 0 : TITLE_HEIGHT))
      .round(true)(layout);
    const boxes = layout
      .descendants()
      .filter((box) => box.data !== root && box.depth <= TREEMAP_DEPTH && isLegible(box));
    fill(
      canvas,
      boxes.map((box) => treemapBox(box, choose)),
    );
  }

  function zoom(node) {
    const hadFocus = trail.parentNode.contains(document.activeElement);
    top = node;
    const crumb = (above) =>
      element("button.link", { "aria-current": above === top, onclick: () => choose(above) }, above.data.name);
    fill(trail, top.ancestors().reverse().map(crumb));
    draw();
    if (hadFocus) {
      canvas.focus({ preventScroll: true });
    }
  }

  new ResizeObserver(draw).observe(canvas);
  return { node: element("div", trail, canvas), zoom };
}

/** A node, and those below it that share its box. */
function chain(node) {
  const child = node.children?.[0];
  const shares = child?.children && child.value >= PASSED_ON * node.value && child.data.doubtful === node.data.doubtful;
  return shares ? [node, ...chain(child)] : [node];
}

function isLegible(box) {
  const isAtLeast = ({ x0, x1, y0, y1 }, width, height) => x1 - x0 >= width && y1 - y0 >= height;
  return (
    isAtLeast(box, 2, 2) &&
    box
      .ancestors()
      .slice(1)
      .every((above) => isAtLeast(above, 48, TITLE_HEIGHT + 14))
  );
}

function treemapBox(box, choose) {
  const nodes = box.parent ? chain(box.data) : [box.data];
  const node = nodes.at(-1);
  const { retained, doubtful } = box.data.data;
  const names = nodes.map(({ data }) => data.name);
  const name = (names.length > 3 ? [names[0], "…", ...names.slice(-2)] : names).join(" › ");
  const [width, height] = [box.x1 - box.x0, box.y1 - box.y0];
  const [topmost, root] = node.ancestors().slice(-2);
  const hasTitle = width >= 40 && height >= TITLE_HEIGHT - 4;
  const amount = size(retained.bytes) + (doubtful ? ", falsely kept" : "");
  const label = `${names.join(" › ")}: ${amount}, ${count(retained.objects, "object")}`;
  const style = {
    left: `${box.x0}px`,
    top: `${box.y0}px`,
    width: `${width}px`,
    height: `${height}px`,
    "--hue": HUES[root.children.indexOf(topmost) % HUES.length],
    "--depth": box.depth,
  };
  const wraps = !node.children && height >= 3 * TITLE_HEIGHT && width >= 70;
  // The tree reaches the rest by keyboard.
  const tabindex = box.depth === 1 && hasTitle ? 0 : -1;
  return element(
    `button.${doubtful ? "doubtful" : ""}.${wraps ? "wraps" : ""}`,
    { "aria-label": label, title: label, tabindex, style, onclick: () => choose(node) },
    hasTitle && [element("span", name), (width >= 150 || wraps) && element("small", amount)],
  );
}
