// The dialog of one city, or of several that are about to be queued.

import { $, countCities, element, extent, fact, get, post, redraw, sentence, setText, size, totalSize } from "./common.js";
import { confirm } from "./confirm.js";
import { focusCity } from "./list.js";
import { isBusy, isInstalled, isOver, isTransfer, model, pictureOf } from "./model.js";

const working = { verify: "Verifying…", uninstall: "Uninstalling…", rollback: "Rolling back…" };

let names = [];
let termsShown = false;
let acting = false; // from a click until the program has answered
let notice; // what to say instead of the job's outcome

const cities = () => names.map((name) => model.cities.get(name) ?? { city: name, reason: "it is not in the index" });

// dialogJob returns the verification, uninstall or rollback whose outcome the dialog shows.
export function dialogJob() {
  const job = names.length === 1 && model.jobs.get(names[0]);
  return job && !isTransfer(job) ? job : undefined;
}

export function openDialog(chosen) {
  names = chosen;
  termsShown = $("accept").checked = false;
  notice = undefined;
  $("terms").replaceChildren(element("p", "hint", "Reading the terms…"));
  $("dialog").showModal();
  drawDialog();
  $("dialog-title").focus();
  $("about").scrollTop = 0;
  get("terms", chosen.map((name) => ["city", name])).then((terms) => {
    if (names !== chosen) return;
    $("terms").replaceChildren(element("h3", "", "Terms and licences"), ...terms.map(termsElement));
    if (!terms.some((t) => !t.of_pack)) $("terms").append(element("p", "hint", "The index names no licence."));
    termsShown = true;
    drawDialog();
  }, fail);
}

function termsElement(t) {
  const scope = t.cities.length < names.length ? [element("span", "hint", `For ${t.cities.join(", ")}`)] : [];
  const text = element("pre", t.found ? "" : "missing", t.text);
  if (t.of_pack || !t.found) return element("article", "", element("h4", "", t.title), ...scope, text);
  return element("details", "", element("summary", "", element("h4", "", t.title), ...scope, element("span", "link", "Read the full text")), text);
}

function fail(error) {
  notice = { text: error.message, tone: "bad" };
  drawDialog();
}

export function drawDialog() {
  if (names.length === 0) return;
  const all = cities();
  const [c] = all;
  const single = all.length === 1;
  const offered = !c.reason;
  const canGet = offered && !(single && isBusy(c));
  setText($("dialog-title"), single ? `City map: ${c.city}` : `${countCities(all.length)} · ${totalSize(all)}`);
  redraw($("picture"), single && c.picture ? c.pack : "", (pack) =>
    pack ? [Object.assign(pictureOf(c), { onerror: () => $("picture").replaceChildren() })] : []);
  redraw($("facts"), single ? factsOf(c) : all.map(summaryOf), (facts) => facts.map(([term, text]) => fact(term, ...withSmallHashes(text))));
  $("facts").classList.toggle("several", !single);
  setText($("city-notes"), (single ? notesOn(c) : [model.state.no_install]).filter(Boolean).map(sentence).join("\n"));
  drawManagement(single && c);

  $("dialog").classList.toggle("narrow", !offered);
  $("terms").hidden = $("activation").hidden = !offered;
  for (const id of ["accept-label", "download", "install"]) $(id).hidden = !canGet;
  setText($("browser-note"), canGet && browserNote(all));
  $("install").textContent = single ? installLabel(c) : `${all.every(isInstalled) ? "Update" : "Install"} ${countCities(all.length)}`;
  $("accept").disabled = !termsShown;
  $("download").disabled = !$("accept").checked;
  $("install").disabled = !$("accept").checked || Boolean(model.state.no_install);
}

function installLabel(c) {
  if (c.downgrade) return "Downgrade…";
  return c.state === "update available" ? "Update" : isInstalled(c) ? "Install again" : "Full install";
}

function factsOf(c) {
  return [
    ["Country", c.country],
    ["Map", [extent(c), c.buildings && `${c.buildings.toLocaleString("en")} buildings`].filter(Boolean).join(" · ")],
    ["Installed", c.installed_version],
    ["Download", c.bytes > 0 && `${size(c.bytes)}, version ${c.version}${c.host ? `, from ${c.host}` : ""}`],
    ["Kept so far", c.state !== "installed" && c.downloaded_bytes && size(c.downloaded_bytes)],
    ["Provenance", c.source],
  ].filter(([, text]) => text);
}

const summaryOf = (c) => [c.city, `${isInstalled(c) ? `${c.installed_version ?? "?"} → ` : ""}${c.version} · ${size(c.bytes)}`];
const withSmallHashes = (text) => text.split(/\b([0-9a-f]{64})\b/i).map((piece, i) => (i % 2 ? element("span", "hash", piece) : piece));

function browserNote(all) {
  const n = all.filter((c) => c.page && c.downloaded_bytes !== c.bytes).length;
  return n > 0 && `${n === all.length ? "You" : `For ${countCities(n)}, you`} will be given a link to open, and the name of the file to save.`;
}

function notesOn(c) {
  return [
    c.damaged && !dialogJob() && "Some of its files are missing or changed. Install it again to repair it.",
    isInstalled(c) && !c.installed_sha256 && "It was placed by hand or by the game, so it can't be checked.",
    c.warning && `${c.warning}.`,
    c.downgrade && `The index has only the older version ${c.version}.`,
    isBusy(c) && !dialogJob() && "It is in the queue.",
    c.reason ? `This map can't be downloaded: ${c.reason}.` : model.state.no_install,
  ];
}

function drawManagement(c) {
  const job = dialogJob();
  $("manage").hidden = !c || (!isInstalled(c) && !c.can_roll_back);
  $("verify").hidden = $("uninstall").hidden = !isInstalled(c);
  $("rollback").hidden = !c.can_roll_back;
  $("rollback").textContent = isInstalled(c) ? "Roll back…" : "Bring back…";
  // Not disabled, which would drop the keyboard.
  for (const button of $("manage").children) button.ariaDisabled = acting || Boolean(c && isBusy(c));
  const { text, tone = "" } = notice ?? outcomeOf(job, c);
  $("message").className = `notice ${tone}`;
  setText($("message"), text);
}

function outcomeOf(job, c) {
  if (!job || !isOver(job)) return { text: working[job?.action] };
  const text = [job.message, job.backup && `What was installed before is kept in ${job.backup}`, sentence(job.warning)].filter(Boolean).join("\n");
  const doubtful = job.warning || (job.action === "verify" && !c.installed_sha256);
  return { text, tone: job.phase === "failed" ? "bad" : doubtful ? "warn" : "good" };
}

// once runs a click's work, and ignores other clicks until that is done.
function once(work) {
  return async ({ target }) => {
    if (acting || target.ariaDisabled === "true") return;
    acting = true;
    notice = undefined;
    drawDialog();
    await work(cities()[0]).catch(fail);
    acting = false;
    drawDialog();
  };
}

async function enqueue(action, c) {
  const chosen = names;
  const downgrade = action === "install" && chosen.length === 1 && Boolean(c.downgrade);
  const text = `Version ${c.installed_version} is installed. It will be set aside, and the older ${c.version} installed.`;
  if (downgrade && !(await confirm({ title: `Downgrade ${c.city}?`, text, yes: "Downgrade" }))) return;
  await post("queue", { cities: chosen, action, downgrade, accepted: $("accept").checked });
  $("dialog").close();
}

async function rollBack(c) {
  notice = { text: "Checking the earlier version…" };
  drawDialog();
  const backup = await get("backup", { city: c.city });
  notice = undefined;
  drawDialog();
  if (names[0] !== c.city) return;
  const when = new Date(backup.time).toLocaleString("en-GB", { dateStyle: "long", timeStyle: "short" });
  const text = `This brings back ${backup.version ? `version ${backup.version}` : "a copy of unknown version"}, set aside on ${when}.`;
  const agreed = await confirm({
    title: `${isInstalled(c) ? "Roll back" : "Bring back"} ${c.city}?`,
    text: isInstalled(c) ? `${text} What is installed now is set aside in its turn.` : text,
    warning: backup.damaged ? "That copy is damaged: some of its files are missing or changed." : !backup.checked && "That copy has no receipt, so it can't be checked.",
    yes: isInstalled(c) ? "Roll back" : "Bring back",
  });
  if (agreed) await post("start", { city: c.city, action: "rollback", backup: backup.path });
}

async function uninstall(c) {
  const text = "Its files are set aside, not deleted, and you can bring them back. Saved games that are set in this city may need it.";
  if (await confirm({ title: `Uninstall ${c.city}?`, text, yes: "Uninstall" })) await post("start", { city: c.city, action: "uninstall" });
}

$("download").onclick = once((c) => enqueue("download", c));
$("install").onclick = once((c) => enqueue("install", c));
$("verify").onclick = once((c) => post("start", { city: c.city, action: "verify" }));
$("rollback").onclick = once(rollBack);
$("uninstall").onclick = once(uninstall);
$("accept").onchange = drawDialog;
$("close").onclick = () => $("dialog").close();
$("dialog").onclose = () => {
  if ($("dialog").open) return; // opened again since
  const job = dialogJob();
  if (job && isOver(job)) post("dismiss", { job: job.id }).catch(() => {}); // it has been read
  if (names.length > 1 || !document.activeElement.closest("main, header")) focusCity(names[0]);
  names = [];
};
