import { element, fill } from "./dom.js";
import { objectLink } from "./links.js";

const FAULT_SIGNS = { unseen: "✕", doubtful: "!" };

/** A long path is folded, but for so many steps at its start, and before its fault or its end. */
const LEADING_STEPS = 2;
const APPROACH_STEPS = 1;
const MIN_FOLDED = 3;

/** Draws a path as boxes and arrows. What lies beyond the faulty link is drawn in broken lines. */
export function pathPicture(steps) {
  const fault = steps.findIndex((step) => step.link !== "sound");
  const boxes = steps.map((step, position) =>
    element(`li.${step.link}.${fault >= 0 && position >= fault ? "beyond" : ""}`, stepPicture(step, position === 0)),
  );
  const picture = element("ol.path", { "aria-label": "Path", tabindex: -1 });
  const resume = (fault >= 0 ? fault : steps.length - 1) - APPROACH_STEPS;
  if (resume - LEADING_STEPS < MIN_FOLDED) {
    return fill(picture, boxes);
  }
  const onclick = () => fill(picture, boxes).focus({ preventScroll: true });
  const fold = element(
    "li",
    element("div.arrow"),
    element("button.link", { onclick }, `${resume - LEADING_STEPS} more steps`),
  );
  return fill(picture, boxes.slice(0, LEADING_STEPS), fold, boxes.slice(resume));
}

/** A step that points somewhere names the arrow and then the box. Any other names only the box. */
function stepPicture(step, isFirst) {
  const address = !isFirst && step.target;
  const word = address && (step.repeats > 1 ? `${step.word} (${step.repeats.toLocaleString("en")} times)` : step.word);
  const sign = FAULT_SIGNS[step.link];
  const arrow = element(
    "div.arrow",
    sign && element("span.sign", { "aria-hidden": true }, sign),
    word && element("code", word),
    step.remark && element("strong", step.remark),
  );
  const contents = address
    ? [element("span", step.detail), objectLink(address)]
    : [element(isFirst ? "span" : "code", step.label), step.detail && element("span.faint", step.detail)];
  return [(!isFirst || step.remark) && arrow, element("div.box", contents)];
}
