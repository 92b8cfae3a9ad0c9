// The form that asks where things are, and the footer that tells.

import { post } from "./api.js";
import { $, drawNotes, element, fact, noteOf, redraw, showError } from "./dom.js";
import { size } from "./format.js";
import { model } from "./model.js";
import { askVersion, drawVersion } from "./version.js";

let changing = false; // the player has opened the form although the set-up works
let saving; // the AbortController of a Save that has no answer yet
let confirmed; // the folder that the player has vouched for, while other fields are corrected

export function drawSetup(isAnotherSetup) {
  const { state } = model;
  const wasHidden = $("list").hidden;
  const asking = changing || Boolean(state.prompt);
  $("setup").hidden = !asking;
  if (asking) $("dialog").close();
  $("list").hidden = $("tools").hidden = asking;
  $("footer").hidden = $("setup-cancel").hidden = Boolean(state.prompt);
  if (wasHidden && !asking) $("search").focus({ preventScroll: true });
  if (asking && isAnotherSetup) fillForm(state);
  if (!state.prompt) drawFooter(state);
}

function fillForm(state) {
  $("setup-game").value = state.game;
  $("setup-index").value = state.index;
  $("setup-live").checked = state.live;
  $("setup-live-text").textContent = `Ask ${state.live_hosts?.join(" and ") ?? "the maps' host"} for new cities and updates`;
  $("setup-version").replaceChildren(...(state.prompt ? [] : ["The game's version: ", ...versionLine(state.version)]));
  showPrompt(state.prompt ?? { title: "Set-up" });
}

// showPrompt leaves the fields as the player typed them.
function showPrompt({ title, note, about_index: aboutIndex, unmarked, answers = [] }) {
  if (title) $("setup-title").textContent = title;
  drawNotes($("setup-problem"), note ? [note] : []);
  $("setup-anyway").hidden = !unmarked;
  $("setup-answers").replaceChildren(...answers.map((answer) =>
    Object.assign(element("button", "", answer.label), { type: "button", onclick: () => save(answer) })));
  ($("setup-answers").firstElementChild ?? $(aboutIndex ? "setup-index" : "setup-game")).focus();
}

const link = (label, onclick) => Object.assign(element("button", "link", label), { type: "button", onclick });

function versionLine({ known, recognised }) {
  if (recognised) return [`${known}, recognised by its files`];
  return [known || "not known", link("Change", () => {
    setChanging(false);
    askVersion();
  })];
}

function drawFooter({ game, version, lists, set_aside: setAside, places_credit: credit }) {
  const folders = setAside ?? [];
  redraw($("places"), [game, version, folders, credit], () => [
    fact("Game", game),
    fact("Version", ...versionLine(version)),
    ...folders.map(({ label, path, bytes }) => fact(label, size(bytes), link("Open folder", () => post("folder", { folder: path }).catch(showError)))),
    ...(credit ? [fact("Credit", credit)] : []),
  ]);
  redraw($("paths"), [lists, folders], () => [
    fact("Cities read from", ...lists.map((path) => element("div", "", path))),
    ...folders.map(({ label, path }) => fact(label, path)),
  ]);
}

function setChanging(now) {
  changing = now;
  drawSetup(true);
  drawVersion();
}

// The program drops a Save whose request is aborted.
async function save(answers) {
  if (saving) return;
  saving = new AbortController();
  $("setup-save").ariaDisabled = true;
  try {
    await post("setup", { ...answers, live: $("setup-live").checked }, saving.signal);
    if (changing) setChanging(false);
  } catch (error) {
    if (!saving.signal.aborted) showPrompt(error.prompt ?? { note: noteOf(error) });
  }
  saving = undefined;
  $("setup-save").ariaDisabled = false;
}

$("change-setup").onclick = () => setChanging(true);
$("setup-cancel").onclick = () => {
  saving?.abort();
  setChanging(false);
};
$("setup").onsubmit = (event) => {
  event.preventDefault();
  const game = $("setup-game").value;
  if (event.submitter === $("setup-anyway")) confirmed = game;
  save({ game, index: $("setup-index").value, anyway: game === confirmed });
};
$("setup-game").oninput = () => { $("setup-anyway").hidden = true; };
