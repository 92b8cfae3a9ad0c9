// The form that asks where things are, and the footer that tells.

import { $, element, fact, post, redraw, sentence, setText, showError, size } from "./common.js";
import { model } from "./model.js";
import { noteElement } from "./parts.js";

const unmarkedStatus = 428;
let changing = false; // a set-up that works
let saving; // the AbortController of a Save that has no answer yet

export function drawSetup(isAnotherSetup) {
  const { state } = model;
  const wasHidden = $("browse").hidden;
  const asking = changing || Boolean(state.problem);
  $("setup").hidden = !asking;
  if (asking) $("dialog").close();
  $("browse").hidden = $("tools").hidden = asking;
  $("footer").hidden = $("setup-cancel").hidden = Boolean(state.problem);
  if (wasHidden && !asking) $("search").focus();
  if (asking && isAnotherSetup) fillForm(state);
  if (!state.problem) redraw($("places"), [state.game, state.game_version, state.indexes, state.set_aside, state.places_credit], () => places(state));
}

function fillForm(state) {
  const { title = "Set-up", note, about_index: aboutIndex, answers = [] } = state.prompt ?? {};
  $("setup-title").textContent = title;
  showProblem(note, state.unmarked);
  $("setup-answers").replaceChildren(...answers.map((answer) =>
    Object.assign(element("button", "", answer.label), { type: "button", onclick: () => save(answer) })));
  $("setup-game").value = state.game;
  $("setup-index").value = state.named_index;
  $("setup-version").value = state.game_version;
  $("setup-live").checked = state.live;
  $("setup-live-text").textContent = `Ask ${state.live_hosts?.join(" and ") ?? "the maps' host"} for new cities and updates`;
  ($("setup-answers").firstElementChild ?? $(aboutIndex ? "setup-index" : "setup-game")).focus();
}

function showProblem(note, unmarked) {
  $("setup-problem").replaceChildren(...(note ? [noteElement(note)] : []));
  $("setup-anyway").hidden = !unmarked;
}

function places(state) {
  const version = state.game_version ? `version ${state.game_version}` : "version unknown, so compatibility was not checked";
  const setAside = state.set_aside.map(({ path, bytes }) => {
    const open = element("button", "link", "Open folder");
    open.onclick = () => post("folder", { folder: path }).catch(showError);
    return fact(path.endsWith("_rejet") ? "Rejected downloads" : "Earlier versions", `${size(bytes)} in ${path} `, open);
  });
  const credit = state.places_credit ? [fact("Credit", state.places_credit)] : [];
  return [fact("Game", `${state.game} · ${version}`), fact("Cities read from", ...state.indexes.map((path) => element("div", "", path))), ...setAside, ...credit];
}

function setChanging(now) {
  changing = now;
  drawSetup(true);
}

export const openSetup = () => setChanging(true);

// The program drops a Save whose request is aborted.
async function save(answers) {
  if (saving) return;
  saving = new AbortController();
  $("setup-save").ariaDisabled = true;
  try {
    await post("setup", { ...answers, live: $("setup-live").checked, replace: changing }, saving.signal);
    if (changing) setChanging(false);
  } catch (error) {
    const unmarked = error.status === unmarkedStatus; // that text starts with a path, which keeps its case
    const text = (unmarked ? error.message : sentence(error.message)).replace(/\.?$/, ".");
    if (!saving.signal.aborted) showProblem({ tone: "warn", text }, unmarked);
  }
  saving = undefined;
  $("setup-save").ariaDisabled = false;
}

let confirmed; // the folder that the player has vouched for, while other fields are corrected

$("change-setup").onclick = openSetup;
$("setup-cancel").onclick = () => {
  saving?.abort();
  setChanging(false);
};
$("setup").onsubmit = (event) => {
  event.preventDefault();
  const game = $("setup-game").value;
  if (event.submitter === $("setup-anyway")) confirmed = game;
  save({ game, index: $("setup-index").value, game_version: $("setup-version").value, anyway: game === confirmed });
};
$("setup-game").oninput = () => { $("setup-anyway").hidden = true; };
