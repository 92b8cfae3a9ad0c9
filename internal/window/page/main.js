// Keeps the page in step with the program. Imports run one way: from here to the parts of the page
// (dialog, queue, list, setup, version), and from those to what they share (parts, actions, model, api, dom, format).

import { inPage } from "./actions.js";
import { get, Unreachable } from "./api.js";
import { drawDialog, loadDialog, openDialog } from "./dialog.js";
import { $, drawNotes, showError } from "./dom.js";
import { drawCards, drawCities } from "./list.js";
import { model } from "./model.js";
import { drawQueue } from "./queue.js";
import { drawSetup } from "./setup.js";
import { askVersion, drawVersion } from "./version.js";

inPage.open = ({ cities }) => openDialog(cities);
inPage.version = askVersion;

const pollEvery = 3000; // ms

const setupOf = (state) => JSON.stringify([state.game, state.index, state.live, state.prompt]);

async function loadState() {
  const state = await get("state");
  setEnded(false);
  if (JSON.stringify(state) === JSON.stringify(model.state)) return;
  const isAnotherSetup = setupOf(state) !== setupOf(model.state);
  model.state = state;
  model.cities = new Map(state.cities.map((c) => [c.city, c]));
  drawNotes($("warnings"), state.warnings);
  drawCities(isAnotherSetup);
  drawSetup(isAnotherSetup);
  drawVersion();
  await loadDialog();
}

// Updates are made in order, so that an older state never replaces a newer one.
let updated = Promise.resolve();
function update(change) {
  updated = updated.then(change).then(() => {
    drawCards();
    drawDialog();
    drawQueue();
  }).catch((error) => (error instanceof Unreachable ? setEnded(true) : showError(error)));
  return updated;
}

// Once the program has ended, nothing that the page shows is known to be true.
function setEnded(ended) {
  $("ended").hidden = !ended;
  if (ended) for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

let revision;
let latest; // the event to show next; those that it overtakes are dropped
let events;
function listen() {
  events = new EventSource("api/events");
  events.onmessage = ({ data }) => {
    latest = JSON.parse(data);
    update(async () => {
      const event = latest;
      if (event.revision !== revision) await loadState();
      revision = event.revision;
      model.progress = new Map(Object.entries(event.progress));
    });
  };
  // Leaving the page also breaks the stream, so it is a request that tells whether the program has ended.
  events.onerror = () => setTimeout(refresh, 200);
}
listen();

// A browser may close the stream of a page that it keeps for Back. It is opened again, or the program would soon end.
async function refresh() {
  await update(loadState);
  if ($("ended").hidden && events.readyState === EventSource.CLOSED) listen();
}

// The game and the list of cities can also be changed from a terminal, or by hand. A slow disk is asked less often.
async function poll() {
  const start = performance.now();
  if (!document.hidden) await refresh();
  setTimeout(poll, Math.max(pollEvery, 20 * (performance.now() - start)));
}
setTimeout(poll, pollEvery);
addEventListener("focus", refresh);
addEventListener("pageshow", ({ persisted }) => persisted && refresh());

// The second click of a double click would land on whatever the first has brought up.
addEventListener("click", (event) => {
  if (event.detail < 2 || !event.target.closest("button, a, dialog label")) return;
  event.stopPropagation();
  event.preventDefault();
}, true);
$("page-error").onclick = ({ target }) => target.closest("details") || drawNotes($("page-error"), []);
