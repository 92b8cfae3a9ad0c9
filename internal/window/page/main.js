import { $, get, setText, showError, Unreachable } from "./common.js";
import { drawDialog, loadDialog } from "./dialog.js";
import { drawCards, drawCities } from "./list.js";
import { model } from "./model.js";
import { drawQueue } from "./queue.js";
import { drawSetup } from "./setup.js";

const pollEvery = 3000; // ms

const setupOf = (state) => JSON.stringify([state.game, state.named_index, state.game_version, state.live, state.problem]);

async function loadState() {
  const state = await get("state");
  setEnded(false);
  if (JSON.stringify(state) === JSON.stringify(model.state)) return;
  const isAnotherSetup = setupOf(state) !== setupOf(model.state);
  model.state = state;
  model.cities = new Map(state.cities.map((c) => [c.city, c]));
  $("recovered").hidden = !state.recovered;
  setText($("warnings"), state.warnings?.join("\n"));
  drawCities(isAnotherSetup);
  drawSetup(isAnotherSetup);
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
      model.progress = new Map(event.jobs.filter((job) => job.phase === "running").map((job) => [job.city, job]));
    });
  };
  // Leaving the page also breaks the stream, so it is a request that tells whether the program has ended.
  events.onerror = () => setTimeout(refresh, 200);
}
listen();

// The program ends soon after its last stream does, and a browser may close that of a page that it keeps for Back.
async function refresh() {
  await update(loadState);
  if ($("ended").hidden && events.readyState === EventSource.CLOSED) listen();
}

// The game and the index can also be changed from a terminal, or by hand. A slow disk is asked less often.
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
$("page-error").onclick = () => setText($("page-error"));
