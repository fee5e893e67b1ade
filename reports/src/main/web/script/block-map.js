import { addCursor, element, fill, goTo } from "./dom.js";
import { percent, size, sum } from "./format.js";
import { PARTS, bytesOf } from "./parts.js";

const MAP_ROWS = 8;
const MIN_ROW_LENGTH = 16;

/** The heap in rows. Each tile is a column, divided by what fills it. `reveal` goes to the tile of an address. */
export function blockMap({ tiles, tile_bytes: tileBytes }) {
  const rowLength = Math.max(MIN_ROW_LENGTH, Math.ceil(tiles.length / MAP_ROWS));
  const rows = [];
  for (let first = 0; first < tiles.length; first += rowLength) {
    rows.push(element("div.tiles", layers(tiles.slice(first, first + rowLength), rowLength, tileBytes)));
  }
  const picture = element(
    "div.block-map",
    { role: "application", "aria-label": "Block map. The arrow keys move between tiles." },
    rows.map((row, position) => [element("code.faint", tiles[position * rowLength].address), row]),
  );
  const cursor = element("div.cursor", { style: { width: percent(1, rowLength) } });
  const readout = element(
    "p.readout",
    { role: "status" },
    `Each column is ${size(tileBytes)} of the heap, in address order. Point at one, or use the arrow keys.`,
  );

  let followed = null;
  const pin = addCursor(picture, {
    length: tiles.length,
    rowLength,
    placeAt({ target, clientX }) {
      const row = target.closest(".tiles");
      const box = row?.getBoundingClientRect();
      const column = row && Math.min(rowLength - 1, Math.floor((rowLength * (clientX - box.left)) / box.width));
      return row && rows.indexOf(row) * rowLength + column;
    },
    show(place) {
      const tile = tiles[place];
      const contents = PARTS.filter((part) => bytesOf(tile, part) > 0);
      cursor.style.left = percent(place % rowLength, rowLength);
      rows[Math.floor(place / rowLength)].append(cursor);
      fill(
        readout,
        followed?.place === place && ["The object at ", element("code", followed.address), " is in the column at "],
        element("code", tile.address),
        contents.map((part) => ` · ${size(bytesOf(tile, part))} ${part.title.toLowerCase()}`),
      );
    },
  });

  function reveal(address) {
    goTo(picture);
    followed = { address, place: tiles.findLastIndex((tile) => BigInt(tile.address) <= BigInt(address)) };
    pin(followed.place);
  }

  /** Fades every other part, or none. */
  function isolate(part) {
    for (const layer of picture.querySelectorAll(".paint")) {
      layer.classList.toggle("faded", Boolean(part) && !layer.classList.contains(part.key));
    }
  }

  return { node: element("div", picture, readout), reveal, isolate };
}

/** One layer for each part, clipped to its band, so that its pattern runs on from tile to tile. */
function layers(tiles, rowLength, tileBytes) {
  const outline = (parts) =>
    tiles.flatMap((tile, column) => {
      const y = percent(tileBytes - sum(parts, (part) => bytesOf(tile, part)), tileBytes);
      return [`${percent(column, rowLength)} ${y}`, `${percent(column + 1, rowLength)} ${y}`];
    });
  return PARTS.map((part, position) => {
    if (!tiles.some((tile) => bytesOf(tile, part) > 0)) {
      return null;
    }
    const band = [...outline(PARTS.slice(0, position + 1)), ...outline(PARTS.slice(0, position)).reverse()];
    return element(`div.paint.${part.key}`, { style: { "clip-path": `polygon(${band.join()})` } });
  });
}
