"use strict";

const byId = (id) => document.getElementById(id);

// So that "orleans" finds Orléans. Letters such as ł are spelled plainly in a city's keywords.
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

// Each word gets a space before it, so that "la" is not found in every "LifePlay".
const words = (text) => " " + text.replace(/[^\p{L}\p{N}]+/gu, " ").trim();

function readCity(element, place) {
  const texts = (selector) => [...element.querySelectorAll(selector)].map((e) => plain(e.textContent));
  const text = [plain(element.dataset.keywords), ...texts("h3, .state, .place b, .cause, p.why, .warnings li, .dead")].join("\n");
  const numbers = new URLSearchParams(element.dataset.numbers);
  const { state } = element.dataset;
  // These are the choices of "Show" that include the city.
  const groups = ["", state, "offered" in element.dataset ? "offered" : "not offered"];
  if (numbers.get("warnings") > 0) groups.push("warned");
  return { element, place, state, groups, numbers, name: texts("h3")[0], text: words(text), hashes: texts("code") };
}

// The controls are kept in the address, so that Back, a reload and a link all return to them.
function startControls(form) {
  const { q, show, sort, reverse } = form.elements;
  const lists = [...document.querySelectorAll(".list")].map((element) => ({ element, cities: [...element.children].map(readCity) }));
  const states = [...show.options].map((option) => option.value);

  // A hash is matched only by six characters or more, since a short word such as "ba" would start many.
  const holds = (city, word) =>
    city.name.includes(word) || city.text.includes(words(word)) || (word.length >= 6 && city.hashes.some((h) => h.startsWith(word)));
  // Names go from A to Z, as the page was written, states from the worst, and numbers from the greatest.
  const rank = (city) => (sort.value === "state" ? -states.indexOf(city.state) : Number(city.numbers.get(sort.value)));

  function apply() {
    const typed = plain(q.value).split(/\s+/);
    for (const { element, cities } of lists) {
      for (const city of cities) city.element.hidden = !city.groups.includes(show.value) || !typed.every((word) => holds(city, word));
      element.parentElement.hidden = cities.every((city) => city.element.hidden);
      const sorted = cities.toSorted((a, b) => rank(b) - rank(a) || a.place - b.place).map((city) => city.element);
      if (reverse.checked) sorted.reverse();
      if (sorted.some((card, i) => card !== element.children[i])) element.append(...sorted);
    }
    const all = lists.flatMap((list) => list.cities);
    const shown = all.filter((city) => !city.element.hidden).length;
    byId("shown").textContent = `${shown} of ${all.length}`;
    byId("nothing").hidden = shown > 0;
  }

  function readAddress() {
    const address = new URLSearchParams(location.hash.slice(1));
    for (const control of [q, show, sort]) {
      control.value = address.get(control.name) ?? "";
      if (control.selectedIndex < 0) control.value = ""; // a state that no city has any more
    }
    reverse.checked = address.has(reverse.name);
    apply();
  }

  form.addEventListener("input", () => {
    apply();
    history.replaceState(null, "", "#" + new URLSearchParams([...new FormData(form)].filter(([, value]) => value)));
    if (byId("cities").getBoundingClientRect().top < 0) byId("cities").scrollIntoView();
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  window.addEventListener("hashchange", readAddress);
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='#']");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (link.hash.startsWith("#city-")) {
      // The browser goes to the card by itself, once the filter no longer hides it.
      form.reset();
      apply();
      return;
    }
    event.preventDefault();
    history.pushState(null, "", link.hash);
    readAddress();
    byId("cities").scrollIntoView();
    show.focus({ preventScroll: true });
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "/" && event.target !== q) {
      event.preventDefault();
      q.focus();
    }
  });
  form.hidden = false;
  readAddress();
}

function startCopy(button, readText) {
  const label = button.textContent;
  button.addEventListener("click", async () => {
    button.textContent = await navigator.clipboard.writeText(readText()).then(() => "Copied", () => "The browser refused to copy");
    setTimeout(() => (button.textContent = label), 3000);
  });
  button.hidden = !navigator.clipboard;
}

// Each line has a pack's name, size and hash with tabs between them, as a spreadsheet pastes them.
function readUploads() {
  const rows = [...document.querySelectorAll("#uploads tbody tr")];
  return rows.map((row) => [...row.querySelectorAll("code")].map((cell) => cell.textContent).join("\t") + "\n").join("");
}

// A page left from an earlier night must not pass for this morning's.
function showAge() {
  const days = Math.floor((Date.now() - Date.parse(document.querySelector("time").dateTime)) / 86_400_000);
  if (days > 0) byId("age").textContent = days === 1 ? ", a day ago" : `, ${days} days ago`;
}

showAge();
if (byId("controls")) startControls(byId("controls"));
if (byId("uploads")) startCopy(document.querySelector("#uploads button"), readUploads);
for (const command of document.querySelectorAll(".command")) {
  startCopy(command.querySelector("button"), () => command.querySelector("code").textContent);
}
