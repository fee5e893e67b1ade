// The views of `serve`, which take the report's place. Each has an address of its own, so that Back works.

import { element, fill } from "./dom.js";
import { viewAddress } from "./links.js";
import { listingView, objectView, searchView } from "./views.js";

const VIEWS = { show: objectView, objects: listingView, search: searchView };

export function startExplorer() {
  const report = document.querySelector("main");
  const view = element("main.view", { hidden: true });
  report.after(view);
  document.querySelector("header nav").after(searchBox());
  let reportScroll = 0;

  async function follow() {
    const address = location.hash;
    const [, route, query] = address.match(/^#(\w+)\?(.*)$/) ?? [];
    const isView = Object.hasOwn(VIEWS, route);
    const wasView = report.hidden;
    reportScroll = wasView ? reportScroll : scrollY;
    [report.hidden, view.hidden] = [isView, !isView];
    if (isView) {
      fill(view, element("p.lead", { role: "status" }, "Asking…"));
      const contents = await draw(route, Object.fromEntries(new URLSearchParams(query)));
      // The reader may have gone on meanwhile.
      if (location.hash === address) {
        fill(view, contents);
        scrollTo(0, 0);
      }
    } else if (wasView && history.state?.isReport) {
      scrollTo(0, reportScroll);
    } else {
      document.getElementById(address.slice(1))?.scrollIntoView();
      history.replaceState({ isReport: true }, "");
    }
  }

  addEventListener("hashchange", follow);
  follow();
}

function searchBox() {
  const input = element("input", { type: "search", placeholder: "Variable, type or address" });
  input.ariaLabel = "Search the whole heap";
  input.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && input.value.trim()) {
      location.hash = viewAddress("search", { what: input.value.trim() });
    }
  });
  return element("span.search", input);
}

async function draw(route, parameters) {
  try {
    return VIEWS[route](await ask(route, parameters), parameters, ask);
  } catch (failure) {
    return element("p.lead", { role: "alert" }, failure.message);
  }
}

async function ask(route, parameters) {
  const response = await fetch(`${route}?${new URLSearchParams(parameters)}`).catch(() => {
    throw new Error("`gclens serve` has stopped.");
  });
  if (!response.ok) {
    throw new Error(await response.text());
  }
  return response.json();
}
