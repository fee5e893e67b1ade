import { addCursor, element } from "./dom.js";
import { count, duration, largest, percent, size } from "./format.js";

const MAX_DOTS = 60;

/**
 * Live bytes against the number of the collection, with the heap's size and the pauses if the points have them. The
 * axis runs on to `until`, past the last that was checked.
 */
export function liveChart(points, until) {
  const [first, last] = [points[0].collection, Math.max(points.at(-1).collection, until)];
  const peak = largest(points, (point) => point.bytes);
  const most = largest(points, (point) => point.heap_bytes ?? point.bytes);
  const longest = largest(points, (point) => point.pause_microseconds ?? 0);
  // Powers of two give round sizes.
  const step = 2 ** Math.max(10, Math.ceil(Math.log2(most / 5)));
  const ceiling = step * (Math.floor(most / step) + 1);
  const x = (collection) => (last > first ? percent(collection - first, last - first) : "50%");
  const y = (bytes) => percent(ceiling - bytes, ceiling);
  const at = (point) => ({ left: x(point.collection), top: y(point.bytes) });
  const lineOf = (field) =>
    points.map((point) => `${parseFloat(x(point.collection))},${parseFloat(y(point[field]))}`).join(" ");
  const line = lineOf("bytes");
  const describe = (point) =>
    [
      `${size(point.bytes)} at collection ${count(point.collection)}`,
      point.heap_bytes && `after ${duration(point.microseconds)}, in a heap of ${size(point.heap_bytes)}`,
      point.pause_microseconds && `with a pause of ${duration(point.pause_microseconds)}`,
    ]
      .filter(Boolean)
      .join(", ");
  const pauseBar = (point) =>
    element("span.pause", { style: { left: x(point.collection), height: percent(point.pause_microseconds, 4 * longest) } });

  const cursor = element("span.dot.chosen", { hidden: true });
  const plot = element(
    "div.plot",
    { role: "application", "aria-label": "Live bytes at each collection. The arrow keys move between them." },
    multiples(step, 0, ceiling).map((bytes) =>
      element("span.level", { style: { top: y(bytes) } }, element("span", bytes ? size(bytes) : "0")),
    ),
    multiples(roundStep((last - first) / 6), first, last).map((collection) =>
      element("span.tick", { style: { left: x(collection) } }, count(collection)),
    ),
    element(
      "svg",
      { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
      element("polygon", {
        points: `${parseFloat(x(first))},100 ${line} ${parseFloat(x(points.at(-1).collection))},100`,
      }),
      element("polyline", { points: line }),
 points[0].heap_bytes && element("polyline.heap", { points: lineOf("heap_bytes") }),
 ),
 points.filter((point) => point.pause_microseconds).map(pauseBar),
    points.length <= MAX_DOTS && points.map((point) => element("span.dot", { style: at(point) })),
    cursor,
  );
  const highest = points.findLast((point) => point.bytes === peak);
  const readout = element(
    "p.readout",
    { role: "status" },
    `Live bytes at the collections that were checked: at most ${describe(highest)}.`,
  );

  addCursor(plot, {
    length: points.length,
    placeAt({ clientX }) {
      const box = plot.getBoundingClientRect();
      const distance = (point) =>
        Math.abs(point.collection - first - ((last - first) * (clientX - box.left)) / box.width);
      return points.reduce((best, point, place) => (distance(point) < distance(points[best]) ? place : best), 0);
    },
    show(place) {
      cursor.hidden = false;
      Object.assign(cursor.style, at(points[place]));
      readout.textContent = describe(points[place]);
    },
  });
  return [plot, readout];
}

/** The least of 1, 2, 5, 10, 20… that is not below `least`. */
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, least)));
  return [1, 2, 5, 10].find((factor) => factor * power >= least) * power;
}

function multiples(step, from, to) {
  const start = Math.ceil(from / step);
  return Array.from({ length: Math.floor(to / step) - start + 1 }, (_, position) => (start + position) * step);
}
