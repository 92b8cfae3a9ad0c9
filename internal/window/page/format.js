// Sizes and counts, as the page spells them.

const oneDecimal = new Intl.NumberFormat("en", { minimumFractionDigits: 1, maximumFractionDigits: 1 });

// size never rounds down to nothing: a few bytes are "0.1 MB".
export function size(bytes) {
  if (bytes >= 1e9) return `${oneDecimal.format(bytes / 1e9)} GB`;
  return `${oneDecimal.format(bytes > 0 ? Math.max(bytes / 1e6, 0.1) : 0)} MB`;
}

export const totalSize = (cities) => size(cities.reduce((sum, c) => sum + c.bytes, 0));
export const countCities = (n) => (n === 1 ? "1 city" : `${n} cities`);
export const percent = (done, total) => `${Math.floor((100 * done) / total)}%`;
