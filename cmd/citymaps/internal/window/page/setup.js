// The form that asks where things are, and the footer that tells.

import { $, element, fact, post, redraw, sentence, setText, showError, size } from "./common.js";
import { model } from "./model.js";

const unmarkedStatus = 428;
let changing = false; // a set-up that works

export function drawSetup(isAnotherSetup) {
  const { state } = model;
  const wasHidden = $("browse").hidden;
  const asking = changing || Boolean(state.problem);
  $("setup").hidden = !asking;
  $("browse").hidden = $("tools").hidden = asking;
  $("footer").hidden = $("setup-cancel").hidden = Boolean(state.problem);
  if (wasHidden && !asking) $("search").focus();
  if (asking && isAnotherSetup) fillForm(state);
  if (!state.problem) redraw($("places"), [state.game, state.game_version, state.indexes, state.set_aside], () => places(state));
}

function fillForm(state) {
  const aboutGame = state.no_game || state.unmarked || changing;
  $("setup-title").textContent = changing ? "Set-up" : state.unmarked ? "Is this the game?" : state.no_game ? "Where is LifePlay?" : "One more thing is needed";
  showProblem(state.problem, state.unmarked);
  $("setup-game").value = state.game;
  $("setup-index").value = state.named_index;
  $("setup-version").value = state.game_version;
  $("setup-live").checked = state.live;
  $("setup-live-text").textContent = `Ask ${state.live_hosts?.join(" and ") ?? "the maps' host"} for new cities and updates`;
  $(aboutGame ? "setup-game" : "setup-index").focus();
}

function showProblem(text, unmarked) {
  // A path keeps its case.
  setText($("setup-problem"), text && `${unmarked ? text : sentence(text)}`.replace(/\.?$/, "."));
  $("setup-anyway").hidden = !unmarked;
}

function places(state) {
  const version = state.game_version ? `version ${state.game_version}` : "version unknown, so compatibility was not checked";
  const setAside = state.set_aside.map(({ path, bytes }) => {
    const open = element("button", "link", "Open folder");
    open.onclick = () => post("folder", { folder: path }).catch(showError);
    return fact(path.endsWith("_rejet") ? "Rejected downloads" : "Earlier versions", `${size(bytes)} in ${path} `, open);
  });
  return [fact("Game", `${state.game} · ${version}`), fact("Cities read from", ...state.indexes.map((path) => element("div", "", path))), ...setAside];
}

function setChanging(now) {
  changing = now;
  drawSetup(true);
}

let confirmed; // the folder that the player has vouched for, while other fields are corrected

$("change-setup").onclick = () => setChanging(true);
$("setup-cancel").onclick = () => setChanging(false);
$("setup").onsubmit = (event) => {
  event.preventDefault();
  const game = $("setup-game").value;
  if (event.submitter === $("setup-anyway")) confirmed = game;
  const answers = { game, index: $("setup-index").value, game_version: $("setup-version").value, live: $("setup-live").checked, replace: changing, anyway: game === confirmed };
  post("setup", answers).then(() => changing && setChanging(false), (error) => showProblem(error.message, error.status === unmarkedStatus));
};
$("setup-game").oninput = () => { $("setup-anyway").hidden = true; };
