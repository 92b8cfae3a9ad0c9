// The cards in their groups, the search, and the keys that move among them.

import { act } from "./actions.js";
import { get } from "./api.js";
import { Card } from "./card.js";
import { $, redraw, setChildren, setText, showError } from "./dom.js";
import { countCities, totalSize } from "./format.js";
import { model } from "./model.js";
import { drawActions } from "./parts.js";

const groups = ["installed", "restart", "downloadable", "unavailable"];
const byName = new Intl.Collator("en", { sensitivity: "base", numeric: true });
const cards = new Map(); // by city
const ticked = new Set();
let sorted = [];
let found; // what the program has found for the search box, from the best; undefined while that is empty
let searching = Promise.resolve();
let tabStop; // the one card that Tab lands on; the arrow keys reach the others

const openDialog = (cities) => act({ id: "open", request: { cities } });

export function drawCities(isAnotherSetup) {
  if (isAnotherSetup) cards.clear();
  sorted = model.state.cities.toSorted((a, b) => byName.compare(a.status.title, b.status.title));
  for (const c of sorted) if (!cards.has(c.city)) cards.set(c.city, new Card(c, { open: (name) => openDialog([name]), tick }));
  const hasPictures = sorted.some((c) => c.picture);
  $("list").classList.toggle("pictures", hasPictures);
  setText($("list").querySelector(".attribution"), hasPictures && model.state.attribution);
  drawCountries();
  drawActions($("for-all"), model.state.for_all);
  $("search").placeholder = `Search ${sorted.length > 1 ? sorted.length : "the"} cities`;
  arrange();
  search();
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
  for (const name of ticked) if (!model.cities.get(name)?.status.can_tick) ticked.delete(name);
  for (const c of sorted) cards.get(c.city).draw(c, ticked.has(c.city));
  $("selection").hidden = ticked.size === 0;
  setText($("selection-size"), `${countCities(ticked.size)} · ${totalSize([...ticked].map((name) => model.cities.get(name)))}`);
}

function tick(name) {
  if (ticked.has(name)) ticked.delete(name);
  else ticked.add(name);
  drawCards();
}

const query = () => ({ typed: $("search").value.trim(), country: $("country").value });

function search() {
  const asked = query();
  const answer = asked.typed && !model.state.prompt ? get("search", asked) : Promise.resolve();
  searching = answer.then((result) => {
    if (JSON.stringify(asked) !== JSON.stringify(query())) return;
    found = result && { ...result, ...asked };
    arrange();
  }, showError);
}

// arrange puts each card that is to be shown in its group.
function arrange() {
  const { country } = query();
  const shown = found ? found.cities.flatMap((name) => model.cities.get(name) ?? []) : sorted.filter((c) => !country || c.country === country);
  const focused = document.activeElement;
  for (const group of groups) {
    const items = shown.filter((c) => c.status.group === group).map((c) => cards.get(c.city).item);
    setChildren($(group).querySelector("ul"), items);
    $(group).hidden = items.length === 0;
    $(group).querySelector(".count").textContent = items.length;
  }
  setTabStop(buttons().includes(tabStop) ? tabStop : buttons()[0]);
  if (focused !== document.activeElement) focused.focus({ preventScroll: true }); // its card has changed groups
  const noMatch = found ? `No city${country && ` in ${country}`} matches “${found.typed}”.` : "The list of cities is empty.";
  if (found?.instead) setText($("no-match"), `${noMatch} Showing “${found.instead}” instead.`);
  else setText($("no-match"), shown.length === 0 && noMatch);
}

const buttons = () => [...$("list").querySelectorAll("li > button")];

function setTabStop(button) {
  tabStop = button;
  for (const card of cards.values()) if (card.button.onclick) card.button.tabIndex = card.button === button ? 0 : -1;
}

// focusCity gives the focus back to a card, without scrolling to where it may have moved.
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
  search();
  scrollTo(0, 0);
};
$("install-ticked").onclick = () => openDialog([...ticked]);
$("clear-ticked").onclick = () => {
  ticked.clear();
  drawCards();
  focusCity(tabStop?.dataset.city);
};

$("search").onkeydown = async (event) => {
  if (event.key !== "ArrowDown" && event.key !== "Enter") return;
  event.preventDefault();
  if (query().typed !== (found?.typed ?? "")) await searching;
  const all = buttons();
  // Enter opens a city only if it is the only one shown, or its whole name was typed.
  const meant = all.length === 1 ? all[0] : found?.exact && all.find((b) => b.dataset.city === found.cities[0]);
  (meant || all[0])?.focus();
  if (event.key === "Enter" && meant) meant.click();
};

$("list").addEventListener("focusin", ({ target }) => target.matches("button.city") && setTabStop(target));

// Firefox clicks a button when Space is released.
$("list").addEventListener("keyup", (event) => event.key === " " && event.target.matches(".city") && event.preventDefault());

$("list").onkeydown = (event) => {
  const card = event.target.closest("li")?.firstElementChild;
  const all = buttons();
  const move = {
    ArrowLeft: () => all[all.indexOf(card) - 1]?.focus(),
    ArrowRight: () => all[all.indexOf(card) + 1]?.focus(),
    ArrowUp: () => (neighbour(card, -1) ?? $("search")).focus(),
    ArrowDown: () => neighbour(card, +1)?.focus(),
    Home: () => all[0].focus(),
    End: () => all.at(-1).focus(),
    "/": () => $("search").focus(),
    " ": event.target === card && (() => tick(card.dataset.city)),
  }[event.key];
  if (!card || !move || event.altKey || event.ctrlKey) return;
  event.preventDefault();
  move();
};
