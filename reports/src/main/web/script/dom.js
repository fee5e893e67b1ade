// Builds elements. A string always becomes a text node, so no name can turn into markup.

/** `selector` is a tag and its classes, as in "p.note". Attributes may come first; empty children are left out. */
export function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const isDrawn = ["svg", "polyline", "polygon"].includes(tag);
  const node = isDrawn ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "style") {
      // The page's policy refuses the attribute.
      Object.entries(value).forEach(([property, setting]) => node.style.setProperty(property, setting));
    } else if (name.startsWith("on")) {
      node.addEventListener(name.slice(2), value);
    } else if (value !== undefined) {
      node.setAttribute(name, value);
    }
  }
  return fill(node, children);
}

export function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity).filter(Boolean)) {
    node.append(child);
  }
  return node;
}

/** A part of the page, which the navigation lists by its heading. */
export function section(title, ...children) {
  const id = title.toLowerCase().replaceAll(" ", "-");
  return element("section", { id, "aria-label": title }, element("h2", title), children);
}

/** Pairs of a term and its value. A pair without a value is left out. */
export function facts(selector, pairs) {
  return element(
    selector,
    pairs.map(([term, value]) => value && element("div", element("dt", term), element("dd", value))),
  );
}

/** The first nodes, and the rest behind a line that opens. */
export function firstOf(nodes, length) {
  const rest = nodes.slice(length);
  return [
    nodes.slice(0, length),
    rest.length > 0 && element("details", element("summary.more", `${rest.length} more`), rest),
  ];
}

/** A link within the page, from which Back returns. */
export function jump(label, go) {
  const onclick = () => {
    history.pushState(null, "");
    go();
  };
  return element("button.link", { onclick }, label);
}

export function goTo(node) {
  for (let fold = node.closest("details"); fold; fold = fold.parentNode.closest("details")) {
    fold.open = true;
  }
  node.scrollIntoView({ block: "center" });
  node.focus({ preventScroll: true });
}

/** Lets the pointer and the arrow keys choose one of `length` places in a picture. Returns a function that pins one. */
export function addCursor(picture, { length, rowLength = 1, placeAt, show }) {
  let current = 0;
  // A place that was asked for stays until another is, wherever the pointer happens to lie.
  let isPinned = false;
  const choose = (place) => {
    current = Math.max(0, Math.min(length - 1, place));
    show(current);
  };
  const moves = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -rowLength, ArrowDown: rowLength, Home: -length, End: length };
  picture.tabIndex = 0;
  picture.addEventListener("focus", () => choose(current));
  picture.addEventListener("pointermove", (event) => isPinned || choose(placeAt(event) ?? current));
  picture.addEventListener("pointerdown", (event) => {
    isPinned = false;
    choose(placeAt(event) ?? current);
  });
  picture.addEventListener("keydown", (event) => {
    if (event.key in moves) {
      event.preventDefault();
      choose(current + moves[event.key]);
    }
  });
  return (place) => {
    isPinned = true;
    choose(place);
  };
}
