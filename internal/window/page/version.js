// The panel that asks for the game's version.

import { post } from "./api.js";
import { $, drawNotes, element, noteOf, redraw, setText } from "./dom.js";
import { model } from "./model.js";

const maxButtons = 12;
let changing = false; // the player has asked to correct a version that is known

export function drawVersion() {
  const { version, prompt } = model.state;
  $("version").hidden = Boolean(prompt) || !$("setup").hidden || !(version.must_ask || changing);
  if ($("version").hidden) return;
  const why = version.previous ? `The game has changed since you said that it was ${version.previous}.` : "Each map is made for certain versions of the game.";
  setText($("version-why"), [why, version.doubt, version.must_ask && "Nothing is installed until you say which version you have."].filter(Boolean).join(" "));
  const choices = version.choices?.slice(0, maxButtons) ?? [];
  redraw($("version-choices"), choices, () =>
    choices.map((choice) => Object.assign(element("button", "", choice), { type: "button", onclick: () => save(choice) })));
  setText($("version-label"), choices.length ? "Or another version" : "Your game's version");
  $("version-cancel").hidden = version.must_ask;
}

export function askVersion() {
  changing = !model.state.version.must_ask;
  $("dialog").close();
  drawVersion();
  $("version-typed").focus({ preventScroll: true });
  scrollTo(0, 0);
}

function close() {
  changing = false;
  $("version-typed").value = "";
  drawNotes($("version-problem"), []);
  drawVersion();
  $("search").focus();
}

const save = (version) => post("version", { version }).then(close, (error) => drawNotes($("version-problem"), [noteOf(error)]));

$("version-cancel").onclick = close;
$("version").onsubmit = (event) => {
  event.preventDefault();
  save($("version-typed").value);
};
