"use strict";

const byId = (id) => document.getElementById(id);

// So that "orleans" finds Orléans.
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

function startGallery(gallery) {
  const [search, show, sort, reverse] = ["search", "show", "sort", "reverse"].map(byId);
  const cards = [...gallery.children].map((element, place) => {
    const texts = (selector) => [...element.querySelectorAll(selector)].map((e) => plain(e.textContent));
    return { element, place, facts: element.dataset, text: texts("h3, .state, .warnings li").join("\n"), hashes: texts("code") };
  });

  // A few letters, such as "ba", would be in almost every hash.
  const holds = (card, word) => card.text.includes(word) || (word.length >= 6 && card.hashes.some((h) => h.startsWith(word)));

  const isShown = (card) =>
    show.value === "all" || show.value === "state:" + card.facts.state || (show.value === "warned" && card.facts.warnings > 0);

  function filter() {
    const words = plain(search.value).split(/\s+/);
    let shown = 0;
    for (const card of cards) {
      card.element.hidden = !isShown(card) || !words.every((word) => holds(card, word));
      shown += card.element.hidden ? 0 : 1;
    }
    byId("shown").textContent = `${shown} of ${cards.length}`;
    byId("nothing").hidden = shown > 0;
  }

  // Names go from A to Z, as the page was written, and numbers from the greatest.
  function order() {
    const key = sort.value;
    const sorted = cards.toSorted((a, b) => (key === "name" ? 0 : b.facts[key] - a.facts[key]) || a.place - b.place);
    if (reverse.getAttribute("aria-pressed") === "true") sorted.reverse();
    gallery.append(...sorted.map((card) => card.element));
  }

  search.addEventListener("input", filter);
  show.addEventListener("change", filter);
  sort.addEventListener("change", order);
  reverse.addEventListener("click", () => {
    reverse.setAttribute("aria-pressed", reverse.getAttribute("aria-pressed") !== "true");
    order();
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "/" && event.target !== search) {
      event.preventDefault();
      search.focus();
    }
  });
  // Coming back from a picture, the browser restores the controls only after this script has run.
  window.addEventListener("pageshow", () => {
    filter();
    if (sort.value !== "name") order();
  });
  byId("controls").hidden = false;
}

if (byId("gallery")) startGallery(byId("gallery"));
