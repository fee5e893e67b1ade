import { element } from "./dom.js";

/** The function, or else the place in its module. */
export function callName(call) {
  return call.function || `${call.module}+${call.offset}`;
}

/** A call stack, innermost first. */
export function callList(calls) {
  const place = (call) => (call.file ? `${call.file.split("/").at(-1)}:${call.line}` : call.function && call.module);
  return element(
    "ol.calls",
    calls.map((call) => element("li", element("code", callName(call)), " ", element("span.faint", place(call)))),
  );
}
