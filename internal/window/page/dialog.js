// The dialog of one city, or of several that are about to be queued.

import { carryOut } from "./actions.js";
import { get } from "./api.js";
import { $, drawNotes, element, fact, noteOf, redraw, setText } from "./dom.js";
import { focusCity } from "./list.js";
import { model } from "./model.js";
import { drawActions, pictureOf } from "./parts.js";

const doubleClickTime = 500; // ms, Windows' default

let names = [];
let several; // the status of several cities, which the program gives on request
let terms; // the offer whose terms are shown, and whether they can be accepted yet
let acting = false; // from a click until the program has answered
let failure; // of that click

const city = () => (names.length === 1 ? model.cities.get(names[0]) : undefined);

export async function openDialog(chosen) {
  names = chosen;
  several = terms = failure = undefined;
  await loadDialog().catch(fail);
  if (names !== chosen) return;
  $("dialog").showModal();
  drawDialog();
  $("dialog-title").focus();
  $("technical").open = false;
  $("about").scrollTop = 0;
}

export async function loadDialog() {
  const chosen = names;
  if (chosen.length < 2) return;
  const status = await get("selection", chosen.map((name) => ["city", name]));
  if (names === chosen) several = status;
}

// loadTerms lets the box be ticked once the terms are in view, and a double click that opened the dialog is over.
async function loadTerms(offer, cities) {
  const mine = { offer, ready: false };
  terms = mine;
  $("accept").checked = false;
  $("terms").replaceChildren(element("p", "hint", "Reading the terms…"));
  const pause = new Promise((resolve) => setTimeout(resolve, doubleClickTime));
  const texts = await get("terms", cities.map((name) => ["city", name]));
  if (terms !== mine) return; // Another offer is shown by now.
  $("terms").replaceChildren(element("h3", "", "Terms and licences"), ...texts.map((t) => termsElement(t, cities)));
  if (texts.every((t) => t.of_pack)) $("terms").append(element("p", "hint", "The list of cities names no licence."));
  await pause;
  mine.ready = true;
  drawDialog();
}

function termsElement(t, cities) {
  const scope = t.cities.length < cities.length ? [element("span", "hint", `For ${t.cities.join("; ")}`)] : [];
  const text = element("pre", t.found ? "" : "missing", t.text);
  if (t.of_pack || !t.found) return element("article", "", element("h4", "", t.title), ...scope, text);
  return element("details", "", element("summary", "", element("h4", "", t.title), ...scope, element("span", "link", "Read the full text")), text);
}

function fail(error) {
  failure = noteOf(error);
  drawDialog();
}

const withSmallHashes = (text) => text.split(/\b([0-9a-f]{64})\b/i).map((piece, i) => (i % 2 ? element("span", "hash", piece) : piece));

const drawFacts = (list, facts) => redraw(list, facts, () => facts.map(({ name, value }) => fact(name, ...withSmallHashes(value))));

export function drawDialog() {
  if (!$("dialog").open) return;
  const c = city();
  const status = c?.status ?? several;
  if (!status) return $("dialog").close(); // the city has left the list
  const consents = status.actions.filter((action) => action.consent);
  if (status.offer && terms?.offer !== status.offer) loadTerms(status.offer, consents[0]?.request.cities ?? names).catch(fail);
  const focused = $("dialog").contains(document.activeElement) && document.activeElement;

  setText($("dialog-title"), c ? `City map: ${status.title}` : status.title);
  drawNotes($("notes"), failure ? [failure, ...status.notes] : status.notes);
  setText($("phase"), status.row?.notes.length === 0 && status.row.phase);
  drawActions($("manage"), status.actions.filter((action) => !action.consent), perform);
  redraw($("picture"), [c?.pack, c?.picture], () => pictureOf(c));
  drawFacts($("facts"), status.facts.filter((f) => !f.technical));
  drawFacts($("technical-facts"), status.facts.filter((f) => f.technical));
  $("technical").hidden = !c;
  $("facts").classList.toggle("several", !c);

  $("dialog").classList.toggle("narrow", !status.offer);
  $("terms").hidden = $("activation").hidden = !status.offer;
  $("accept-label").hidden = consents.length === 0;
  setText($("accept-text"), `I have read and accept the ${c ? "licence of this map" : "licences of these maps"}`);
  $("accept").disabled = !terms?.ready;
  drawActions($("consents"), consents, perform);
  for (const button of $("consents").children) button.disabled = !$("accept").checked;
  // A button that is really disabled would lose the focus.
  for (const button of $("manage").children) button.ariaDisabled = acting;
  if (focused && !focused.isConnected) $("dialog-title").focus();
}

// perform ignores other clicks until the program has answered this one.
async function perform(action) {
  if (acting) return;
  acting = true;
  failure = undefined;
  drawDialog();
  const sent = await carryOut(action, action.consent && { accepted: $("accept").checked }).catch(fail);
  acting = false;
  if (sent && action.consent) $("dialog").close();
  drawDialog();
}

$("accept").onchange = drawDialog;
$("close").onclick = () => $("dialog").close();
$("dialog").onclose = () => {
  if ($("dialog").open) return; // opened again since
  const focused = document.activeElement;
  if (!focused.closest("#version") && (names.length > 1 || !focused.closest("main, header"))) focusCity(names[0]);
  names = [];
};
