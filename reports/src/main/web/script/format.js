// Counts and sizes, spelled as in the text report.

const UNITS = ["KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];

export function count(number, noun) {
  const digits = number.toLocaleString("en-US");
  return noun ? `${digits} ${noun}${number === 1 ? "" : "s"}` : digits;
}

export function size(bytes) {
  if (bytes < 1024) {
    return count(bytes, "byte");
  }
  const unit = Math.floor(Math.log2(bytes) / 10);
  const value = bytes / 1024 ** unit;
  return `${count(value < 10 ? Math.round(value * 10) / 10 : Math.round(value))} ${UNITS[unit - 1]}`;
}

export function duration(microseconds) {
  return microseconds < 1e6 ? `${(microseconds / 1e3).toFixed(1)} ms` : `${(microseconds / 1e6).toFixed(1)} s`;
}

export function signed(number, spell) {
  return (number > 0 ? "+" : number < 0 ? "−" : "") + spell(Math.abs(number));
}

export function share(part, whole) {
  const hundredths = whole > 0 ? (100 * part) / whole : 0;
  return part > 0 && hundredths < 0.1 ? "<0.1%" : `${hundredths.toFixed(hundredths < 9.95 ? 1 : 0)}%`;
}

/** For CSS. */
export function percent(part, whole) {
  return `${whole > 0 ? ((100 * part) / whole).toFixed(3) : 0}%`;
}

export function sum(items, value) {
  return items.reduce((total, item) => total + value(item), 0);
}

export function largest(items, value) {
  return items.reduce((most, item) => Math.max(most, value(item)), 0);
}
