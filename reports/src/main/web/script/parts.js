// The parts of the heap, in the order in which they are stacked. Each key is also the class that paints it.

export const PARTS = [
  ["live", "Live", "reached through true references"],
  ["possible", "Possibly live", "kept or not, by something that no snapshot shows"],
  ["falsely-kept", "Falsely kept", "reached only through words that seem to be no references"],
  ["at-risk", "At risk", "still in use, but the next collection frees it"],
  ["garbage", "Garbage", "the next collection frees it"],
  ["internal", "Internal", "the collector's own objects"],
  ["scattered", "Free cells", "spare cells and padding, in blocks given to one size"],
  ["free", "Free blocks", "can serve any size"],
  ["black-listed", "Black-listed", "free, but avoided because stray words point there"],
  ["unmapped", "Unmapped", "free, and given back to the system"],
].map(([key, title, meaning]) => ({ key, title, meaning }));

export function bytesOf(tile, part) {
  return tile[part.key] ?? 0;
}
