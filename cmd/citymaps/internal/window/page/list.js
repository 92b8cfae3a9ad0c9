import { Card } from "./card.js";
import { $, countCities, element, get, redraw, setChildren, setText, showError, totalSize } from "./common.js";
import { openDialog } from "./dialog.js";
import { canTick, model } from "./model.js";

const groups = ["installed", "restart", "downloadable", "unavailable"];
const byName = new Intl.Collator("en", { sensitivity: "base", numeric: true });
const cards = new Map(); // by city
const ticked = new Set();
let sorted = [];
let tabStop; // the one card that Tab lands on; the arrow keys reach the others

const groupOf = (c) => (c.restart_required ? "restart" : groups.includes(c.state) ? c.state : "installed");
const updates = () => sorted.filter((c) => c.state === "update available" && canTick(c));

// The program's keys spell ł as l, and these keep it, so both "lodz" and "łódź" find Łódź.
const keyOf = (text = "") => text.toLowerCase().normalize("NFD").replace(/[^\p{L}\p{N}]/gu, "");
const matches = (c, key) => [...c.keys, keyOf(c.city), keyOf(c.country)].some((known) => known.includes(key));

export function drawCities(isAnotherSetup) {
  if (isAnotherSetup) cards.clear();
  sorted = model.state.cities.toSorted((a, b) => byName.compare(a.city, b.city));
  for (const c of sorted) if (!cards.has(c.city)) cards.set(c.city, new Card(c, { open: (name) => openDialog([name]), tick }));
  const focused = document.activeElement;
  for (const group of groups) {
    setChildren($(group).querySelector("ul"), sorted.filter((c) => groupOf(c) === group).map((c) => cards.get(c.city).item));
  }
  const hasPictures = sorted.some((c) => c.has_picture);
  $("list").classList.toggle("pictures", hasPictures);
  setText($("list").querySelector(".attribution"), hasPictures && model.state.attribution);
  drawCountries();
  $("search").placeholder = `Search ${sorted.length > 1 ? sorted.length : "the"} cities`;
  filter();
  if (focused !== document.activeElement) focused.focus({ preventScroll: true }); // its card has changed groups
}

function drawCountries() {
  const chosen = $("country").value;
  const countries = [...Map.groupBy(sorted.filter((c) => c.country), (c) => c.country)].map(([name, cities]) => [name, cities.length]);
  redraw($("country"), countries.sort((a, b) => byName.compare(a[0], b[0])), () => [
    new Option("All countries", ""),
    ...countries.map(([name, count]) => new Option(`${name} (${count})`, name, false, name === chosen)),
  ]);
  $("country").hidden = countries.length === 0;
}

// drawCards shows what changes with the jobs and the ticks.
export function drawCards() {
  for (const name of ticked) if (!model.cities.has(name) || !canTick(model.cities.get(name))) ticked.delete(name);
  for (const c of sorted) cards.get(c.city).draw(c, ticked.has(c.city));
  $("selection").hidden = ticked.size === 0;
  setText($("selection-size"), `${countCities(ticked.size)} · ${totalSize([...ticked].map((name) => model.cities.get(name)))}`);
  setText($("update-all"), updates().length > 0 && `Update all (${updates().length})`);
}

function tick(name) {
  if (!ticked.delete(name)) ticked.add(name);
  drawCards();
}

function filter() {
  const key = keyOf($("search").value);
  const country = $("country").value;
  for (const c of sorted) cards.get(c.city).item.hidden = !matches(c, key) || Boolean(country && c.country !== country);
  for (const group of groups) {
    const shown = $(group).querySelectorAll("li:not([hidden])").length;
    $(group).hidden = shown === 0;
    $(group).querySelector(".count").textContent = shown;
  }
  setTabStop(buttons().includes(tabStop) ? tabStop : buttons()[0]);
  explainEmptyList().catch(showError);
}

async function explainEmptyList() {
  const asked = () => [$("search").value.trim(), $("country").value];
  const [typed, country] = asked();
  if (!groups.every((group) => $(group).hidden)) return redraw($("no-match"), "", () => []);
  const suggestion = typed && (await get("suggestion", { typed }));
  if (asked().join() !== [typed, country].join()) return;
  redraw($("no-match"), [typed, country, suggestion], () => {
    if (!typed) return ["The index lists no city."];
    const link = Object.assign(element("button", "link", suggestion), { onclick: () => search(suggestion) });
    return [`No city${country && ` in ${country}`} matches “${typed}”.`, ...(suggestion ? [" Did you mean ", link, "?"] : [])];
  });
}

function search(text) {
  $("search").value = text;
  $("country").value = "";
  $("search").focus();
  filter();
}

const buttons = () => [...$("list").querySelectorAll("li:not([hidden]) > button")];

function setTabStop(button) {
  tabStop = button;
  for (const card of cards.values()) if (card.button.onclick) card.button.tabIndex = card.button === button ? 0 : -1;
}

// focusCity gives the keyboard back to a card, without scrolling to where it may have moved.
export function focusCity(name) {
  (buttons().find((b) => b.dataset.city === name) ?? $("search")).focus({ preventScroll: true });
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

$("search").oninput = $("country").onchange = () => {
  filter();
  scrollTo(0, 0);
};
$("update-all").onclick = () => openDialog(updates().map((c) => c.city));
$("install-ticked").onclick = () => openDialog([...ticked]);
$("clear-ticked").onclick = () => {
  ticked.clear();
  drawCards();
  focusCity(tabStop?.dataset.city);
};

$("search").onkeydown = (event) => {
  if (event.key !== "ArrowDown" && event.key !== "Enter") return;
  event.preventDefault();
  const found = buttons();
  const first = found[0] ?? $("no-match").querySelector("button");
  first?.focus();
  if (event.key === "Enter" && found.length <= 1) first?.click();
};

$("list").addEventListener("focusin", ({ target }) => target.matches("button.city") && setTabStop(target));

// Firefox clicks a button when Space is released.
$("list").addEventListener("keyup", (event) => event.key === " " && event.target.matches(".city") && event.preventDefault());

$("list").onkeydown = (event) => {
  const card = event.target.closest("li")?.firstElementChild;
  const all = buttons();
  const act = {
    ArrowLeft: () => all[all.indexOf(card) - 1]?.focus(),
    ArrowRight: () => all[all.indexOf(card) + 1]?.focus(),
    ArrowUp: () => (neighbour(card, -1) ?? $("search")).focus(),
    ArrowDown: () => neighbour(card, +1)?.focus(),
    Home: () => all[0].focus(),
    End: () => all.at(-1).focus(),
    "/": () => $("search").focus(),
    " ": event.target === card && (() => tick(card.dataset.city)),
  }[event.key];
  if (!card || !act || event.altKey || event.ctrlKey) return;
  event.preventDefault();
  act();
};
