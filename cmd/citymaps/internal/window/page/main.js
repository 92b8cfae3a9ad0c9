import { $, get, setText, showError } from "./common.js";
import { drawDialog } from "./dialog.js";
import { drawCards, drawCities } from "./list.js";
import { model } from "./model.js";
import { drawQueue } from "./queue.js";
import { drawSetup } from "./setup.js";

const pollEvery = 3000; // ms

const setupOf = (state) => JSON.stringify([state.game, state.named_index, state.game_version, state.problem]);

async function loadState() {
  const state = await get("state");
  if (JSON.stringify(state) === JSON.stringify(model.state)) return;
  const isAnotherSetup = setupOf(state) !== setupOf(model.state);
  model.state = state;
  model.cities = new Map(state.cities.map((c) => [c.city, c]));
  $("recovered").hidden = !state.recovered;
  setText($("warnings"), state.warnings?.join("\n"));
  drawCities(isAnotherSetup);
  drawSetup(isAnotherSetup);
}

// Updates are made in order, since a job is shown against the cities of its time.
let updated = Promise.resolve();
function update(change) {
  updated = updated.then(change).then(() => {
    drawCards();
    drawDialog();
    drawQueue();
  }).catch((error) => error instanceof TypeError && events.readyState !== EventSource.OPEN || showError(error));
  return updated;
}

let revision;
let latest; // the event to show next; those that it overtakes are dropped
const events = new EventSource("api/events");
events.onmessage = ({ data }) => {
  latest = JSON.parse(data);
  update(async () => {
    const event = latest;
    $("ended").hidden = true;
    if (event.revision !== revision) await loadState();
    revision = event.revision;
    model.jobs = new Map(event.jobs.map((job) => [job.city, job]));
  });
};

// The game can also be changed from a terminal, or by hand. A slow disk is asked less often.
async function poll() {
  const start = performance.now();
  if (!document.hidden && events.readyState === EventSource.OPEN) await update(loadState);
  setTimeout(poll, Math.max(pollEvery, 20 * (performance.now() - start)));
}
setTimeout(poll, pollEvery);
addEventListener("focus", () => update(loadState));

// The second click of a double click would land on whatever the first has brought up.
addEventListener("click", (event) => {
  if (event.detail < 2 || !event.target.closest("button")) return;
  event.stopPropagation();
  event.preventDefault();
}, true);
$("page-error").onclick = () => setText($("page-error"));

// Leaving the page also breaks the stream, so only a second failure means that the program has ended.
let failures = 0;
events.onopen = () => { failures = 0; };
events.onerror = () => {
  if (++failures < 2 && events.readyState !== EventSource.CLOSED || !$("ended").hidden) return;
  $("confirm").close();
  $("dialog").close();
  model.jobs.clear();
  update(() => {});
  $("ended").hidden = false;
  $("ended").scrollIntoView({ block: "center" });
};
