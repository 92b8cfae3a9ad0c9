import { $, element, megabytes, sentence } from "./common.js";

const groups = ["installed", "downloadable", "unavailable"];
const byName = new Intl.Collator("en", { sensitivity: "base", numeric: true });
const searchKey = (text) => text.normalize("NFD").replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();

function groupOf(city) {
  if (city.restart_required) return "downloadable";
  return groups.includes(city.state) ? city.state : "installed";
}

function details(city) {
  if (city.restart_required) return [element("span", "badge restart", "Restart required")];
  switch (city.state) {
    case "base":
      return ["Comes with the game"];
    case "installed":
      return [city.installed_version ? `Version ${city.installed_version}` : "Installed"];
    case "update available":
      return [element("span", "badge update", `Update to ${city.version}`)];
    case "unavailable":
      return [sentence(city.reason)];
  }
  return [`${megabytes(city.bytes)} · ${city.version}`];
}

function card(city, open) {
  const inert = city.restart_required || city.state === "base" || (city.state === "unavailable" && !city.can_roll_back);
  const e = element(inert ? "div" : "button", "city", element("span", "name", city.city), element("span", "detail", ...details(city)));
  e.dataset.city = city.city;
  if (!inert) e.onclick = () => open(city.city);
  const item = element("li", "", e);
  item.dataset.key = searchKey(city.city);
  return item;
}

export function showCities(cities, open) {
  const sorted = cities.toSorted((a, b) => byName.compare(a.city, b.city));
  for (const group of groups) {
    $(group).querySelector("ul").replaceChildren(...sorted.filter((c) => groupOf(c) === group).map((c) => card(c, open)));
  }
  $("search").placeholder = cities.length > 1 ? `Search ${cities.length} cities` : "Search cities";
  filter();
}

function filter() {
  const typed = $("search").value.trim();
  let total = 0;
  for (const group of groups) {
    let shown = 0;
    for (const item of $(group).querySelectorAll("li")) {
      item.hidden = !item.dataset.key.includes(searchKey(typed));
      if (!item.hidden) shown++;
    }
    $(group).hidden = shown === 0;
    $(group).querySelector(".count").textContent = shown;
    total += shown;
  }
  $("no-match").textContent = total > 0 ? "" : typed ? `No city matches “${typed}”.` : "The index lists no city.";
}

const buttons = () => [...$("list").querySelectorAll("li:not([hidden]) > button")];

// focusCity gives the keyboard back to a card, which has usually been drawn anew since it had it.
export function focusCity(name) {
  (buttons().find((b) => b.dataset.city === name) ?? $("search")).focus();
}

// neighbour returns the nearest card in the next row up (-1) or down (+1).
function neighbour(from, direction) {
  const origin = from.getBoundingClientRect();
  const offsets = buttons().map((button) => {
    const { x, y } = button.getBoundingClientRect();
    return { button, rows: Math.round((y - origin.y) * direction), columns: Math.abs(x - origin.x) };
  });
  return offsets.filter((o) => o.rows > 0).sort((a, b) => a.rows - b.rows || a.columns - b.columns)[0]?.button;
}

$("search").oninput = filter;

$("search").onkeydown = (event) => {
  const found = buttons();
  if (event.key !== "ArrowDown" && event.key !== "Enter") return;
  event.preventDefault();
  found[0]?.focus();
  if (event.key === "Enter" && found.length === 1) found[0].click();
};

$("list").onkeydown = (event) => {
  const all = buttons();
  const move = {
    ArrowLeft: () => all[all.indexOf(event.target) - 1],
    ArrowRight: () => all[all.indexOf(event.target) + 1],
    ArrowUp: () => neighbour(event.target, -1) ?? $("search"),
    ArrowDown: () => neighbour(event.target, +1),
    "/": () => $("search"),
  }[event.key];
  if (!move || event.altKey || event.ctrlKey) return;
  event.preventDefault();
  move()?.focus();
};
