// An object, a listing and a search, as the server answers them.

import { callList } from "./calls.js";
import { element, facts, fill, section } from "./dom.js";
import { count, size } from "./format.js";
import { objectLink, viewLink } from "./links.js";
import { pathPicture } from "./path.js";
import { plainTable } from "./table.js";

export function objectView(object, parameters, ask) {
  const { address, cell, retainer } = object;
  const later = (route, question, draw) => {
    const place = element("div", element("p.faint", "Asking…"));
    ask(route, question).then(
      (answer) => fill(place, draw(answer)),
      (failure) => fill(place, failure.message),
    );
    return place;
  };
  const below = { retainer: address, directly: "" };
  const retainsMore = cell?.retained_bytes > cell?.size;
  return [
    element("h1", element("code", object.name || address), element("span", object.description)),
    facts("dl.facts", [
      ["Address", object.name && element("code", address)],
      ["State", cell?.state],
      ["Retains", cell?.retained_bytes > 0 && size(cell.retained_bytes)],
      ["Retained by", retainer && described(retainer)],
      ["Allocated by", object.site.length > 0 && callList(object.site)],
    ]),
    section("Fields", fieldTable(object), contentsTable(object), pager(parameters, "show", object.next_offset)),
    section("Referrers", referrerTable(object)),
    retainsMore && section("What it retains", later("objects", below, (listing) => listingTable(listing, below))),
    section("Path", later("why", { what: address }, pathAccount)),
  ];
}

export function listingView(listing, parameters) {
  const { type, retainer } = parameters;
  const title = [type || "Objects", retainer && ` retained by ${retainer}`];
  return [element("h1", element("span", title)), listingTable(listing, parameters)];
}

export function searchView({ matches }, { what }) {
  const link = ({ kind, name }) =>
    kind === "type" ? viewLink(name, "objects", { type: name }) : viewLink(name, "show", { what: name });
  const rows = matches.map((match) => [link(match), match.kind, match.bytes > 0 && size(match.bytes)]);
  return [
    element("h1", `${count(matches.length)} found for ${what}`),
    rows.length > 0 && plainTable("Matches", { Name: "name", Kind: "", Size: "number" }, rows),
  ];
}

function described({ address, description }) {
  return address === "0x0" ? description : [objectLink(address), " ", description];
}

function remark(text) {
  return text && element("div.tag", text);
}

function fieldTable({ fields }) {
  const rows = fields.map((field) => [
    `+${field.offset}`,
    [element("code", field.name), " ", element("span.faint", field.type)],
    field.retained_bytes > 0 && size(field.retained_bytes),
    [
      field.target ? described(field.target) : field.value || element("span.faint", count(field.size, "byte")),
      remark(field.remark),
    ],
  ]);
  return plainTable("Fields", { Offset: "number", Field: "", Retains: "number", Value: "name" }, rows);
}

function contentsTable({ contents }) {
  const rows = contents.map((row) => [`+${row.offset}`, element("code", row.hex), element("code", row.text)]);
  return rows.length > 0 && plainTable("Contents", { Offset: "number", Bytes: "", Text: "name" }, rows);
}

function referrerTable({ referrers, referrer_count: total }) {
  const rows = referrers.map((word) => [element("code", word.name), [described(word.holder), remark(word.remark)]]);
  return [
    element("p.lead", `Pointed to by ${count(total, "word")}${total > rows.length ? ", of which these come first" : ""}.`),
    rows.length > 0 && plainTable("Referrers", { Word: "", In: "name" }, rows),
  ];
}

function pathAccount({ headline, path, notes }) {
  return [[headline, ...notes].map((text) => element("p.lead", text)), path.length > 0 && pathPicture(path)];
}

function listingTable({ total, objects }, parameters) {
  const rows = objects.map((cell) => [
    objectLink(cell.address),
    cell.type || `${cell.kind} object`,
    cell.state,
    size(cell.size),
    size(cell.retained_bytes),
  ]);
  const next = Number(parameters.from ?? 0) + objects.length;
  return [
    element("p.lead", `${count(total.objects, "object")} of ${size(total.bytes)}, by what each retains.`),
    plainTable("Objects", { Address: "", Type: "name", State: "", Size: "number", Retains: "number" }, rows),
    pager(parameters, "objects", next < total.objects && next),
  ];
}

function pager(parameters, route, next) {
  return next && element("p.more", viewLink("Next page", route, { ...parameters, from: next }));
}
