import { $, element, fact, get, megabytes, post, sentence, setText } from "./common.js";
import { closeDialog, openDialog, showJob, useState } from "./dialog.js";
import { showCities } from "./list.js";

const showError = (error) => setText($("page-error"), error.message);

function showState(state) {
  const ready = !state.problem;
  const firstTime = ready && $("list").hidden;
  $("setup").hidden = ready;
  $("list").hidden = $("search").hidden = $("footer").hidden = !ready;
  $("recovered").hidden = !state.recovered;
  if (!ready) return showSetup(state);
  useState(state);
  showCities(state.cities, openDialog);
  showPlaces(state);
  if (firstTime) $("search").focus();
}

function showSetup(state) {
  $("setup-title").textContent = state.no_game ? "Where is LifePlay?" : "One more thing is needed";
  $("setup-problem").textContent = `${sentence(state.problem)}.`;
  $("setup-game").value = state.game;
  $("setup-index").value = state.index;
  $("setup-version").value = state.game_version;
  $(state.no_game ? "setup-game" : "setup-index").focus();
}

function showPlaces(state) {
  const version = state.game_version ? `version ${state.game_version}` : "version unknown, so compatibility was not checked";
  const setAside = state.set_aside.map(({ path, bytes }) => {
    const open = element("button", "link", "Open folder");
    open.onclick = () => post("folder", { folder: path }).catch(showError);
    const term = path.endsWith("_rejet") ? "Rejected downloads" : "Earlier versions";
    return fact(term, `${megabytes(bytes)} in `, element("span", "path", path), " ", open);
  });
  $("places").replaceChildren(fact("Game", element("span", "path", state.game), ` · ${version}`), ...setAside);
}

$("setup").onsubmit = (event) => {
  event.preventDefault();
  post("setup", { game: $("setup-game").value, index: $("setup-index").value, game_version: $("setup-version").value }).catch(showError);
};

// Events are handled in order, since a job is shown against the cities of its time.
let revision;
let handled = Promise.resolve();
const events = new EventSource("api/events");
events.onmessage = ({ data }) => {
  handled = handled.then(async () => {
    const event = JSON.parse(data);
    $("ended").hidden = true;
    if (event.revision !== revision) showState(await get("state"));
    revision = event.revision;
    showJob(event.job);
  }).catch(showError);
};

// Leaving the page also breaks the stream, so only a second failure means that the program has ended.
let failures = 0;
events.onopen = () => { failures = 0; };
events.onerror = () => {
  if (++failures < 2 && events.readyState !== EventSource.CLOSED) return;
  closeDialog();
  $("ended").hidden = false;
  $("ended").scrollIntoView({ block: "center" });
};
