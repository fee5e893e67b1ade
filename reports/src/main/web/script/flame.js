import { element, fill } from "./dom.js";
import { percent, share, size, sum } from "./format.js";

/** A narrower frame could not be pointed at. */
const NARROWEST_FRAME = 0.003;

/** A flame graph that hangs from its root. `figure` is the field of each frame that gives its width. */
export function flameGraph(frames, figure) {
  const wide = frames.filter((frame) => frame[figure] > 0);
  const children = Map.groupBy(wide, (frame) => frame.parent);
  const byId = new Map(wide.map((frame) => [frame.id, frame]));
  const root = { id: 0, name: "all", [figure]: sum(children.get(0) ?? [], (frame) => frame[figure]) };
  const picture = element("div.flame");
  const hint = "A frame is as wide as the bytes allocated within it. Choose one to zoom in, and Escape to zoom out.";
  const readout = element("p.readout", { role: "status" }, hint);
  const parentOf = (frame) => frame !== root && (byId.get(frame.parent) ?? root);
  let focus = root;

  function bar(frame) {
    const describe = () => {
      readout.textContent = `${frame.name}: ${size(frame[figure])}, ${share(frame[figure], root[figure])}`;
    };
    const handlers = { onclick: () => zoom(frame, true), onpointerenter: describe, onfocus: describe };
    return element("button", { ...handlers, "aria-current": frame === focus || undefined }, frame.name);
  }

  function subtree(frame, whole) {
    const shown = (children.get(frame.id) ?? []).filter((child) => child[figure] > NARROWEST_FRAME * focus[figure]);
    const below = shown.toSorted((a, b) => b[figure] - a[figure]).map((child) => subtree(child, frame[figure]));
    return element("div", { style: { width: percent(frame[figure], whole) } }, bar(frame), element("div.row", below));
  }

  function zoom(frame, takesFocus) {
    focus = frame;
    const above = [];
    for (let caller = parentOf(frame); caller; caller = parentOf(caller)) {
      above.unshift(element("div.caller", bar(caller)));
    }
    fill(picture, above, subtree(frame, frame[figure]));
    if (takesFocus) {
      picture.querySelector("[aria-current]").focus();
    }
  }

  picture.addEventListener("keydown", (event) => event.key === "Escape" && zoom(root, true));
  zoom(root, false);
  return element("div", readout, picture);
}
