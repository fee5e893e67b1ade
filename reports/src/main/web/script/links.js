// What only the page of `serve` can follow. Elsewhere each link is its bare text.

import { element } from "./dom.js";

export const embedded = JSON.parse(document.getElementById("report").textContent);
export const IS_LIVE = embedded.command === "serve";

/** The address of a view, whose question to the server is the same but for the sign. */
export function viewAddress(route, parameters) {
  return `#${route}?${new URLSearchParams(parameters)}`;
}

export function viewLink(label, route, parameters) {
  return IS_LIVE ? element("a", { href: viewAddress(route, parameters) }, label) : label;
}

export function objectLink(address) {
  return viewLink(element("code.faint", address), "show", { what: address });
}
