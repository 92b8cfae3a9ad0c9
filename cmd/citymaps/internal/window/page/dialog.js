import { $, element, fact, get, megabytes, post, setText, upload } from "./common.js";
import { focusCity } from "./list.js";

const rateWindow = 4000; // ms
const firstStage = { download: "Starting", install: "Starting", verify: "Verifying", uninstall: "Uninstalling", rollback: "Rolling back" };
const focusIn = { choose: "dialog-title", running: "cancel", waiting: "open-link", done: "close", failed: "close", cancelled: "close" };

let state;
let name; // of the dialog's city
let job; // that the dialog shows, if any
let dismissed = 0; // the last job that the player has left, of which a late event may still come
let view;
let samples = [];

const city = () => state.cities.find((c) => c.city === name) ?? { city: name, reason: "it is not in the index" };
const showError = (error) => showMessage(error.message, "bad");

export function useState(next) {
  state = next;
}

export function openDialog(cityName) {
  name = cityName;
  view = undefined;
  $("accept").checked = false;
  showLicence(false);
  if (!$("dialog").open) $("dialog").showModal();
  draw();
}

export function closeDialog() {
  job = undefined;
  $("dialog").close();
}

export function showJob(next) {
  if (!next || next.id <= dismissed) {
    if (job) closeDialog(); // in another tab
    return;
  }
  if (next.id !== job?.id || next.stage !== job.stage || next.done < job.done) samples = [];
  job = next;
  if ($("dialog").open && name === job.city) draw();
  else openDialog(job.city);
}

function draw() {
  const c = city();
  const before = view;
  view = job?.phase ?? "choose";
  for (const e of $("dialog").querySelectorAll("[data-view]")) e.hidden = !e.dataset.view.split(" ").includes(view);
  if (view !== before) {
    $("dialog-title").textContent = `City map: ${c.city}`;
    drawFacts(c);
  }
  if (job) drawJob();
  else drawChoices(c);
  if (view !== before) $(focusIn[view]).focus();
}

function drawFacts(c) {
  const facts = [
    ["Installed", c.installed_version],
    ["Version", c.version],
    ["Size", c.bytes > 0 && megabytes(c.bytes)],
    ["From", c.host],
    ["Provenance", c.source],
  ];
  $("facts").replaceChildren(...facts.filter(([, text]) => text).map(([term, text]) => fact(term, ...withSmallHashes(text))));
}

const withSmallHashes = (text) => text.split(/\b([0-9a-f]{64})\b/i).map((piece, i) => (i % 2 ? element("span", "hash", piece) : piece));

function drawChoices(c) {
  const installed = c.state === "installed" || c.state === "update available";
  $("manage").hidden = !installed && !c.can_roll_back;
  $("verify").hidden = $("uninstall").hidden = !installed;
  $("rollback").disabled = !c.can_roll_back;
  $("rollback").title = c.can_roll_back ? "Bring back the version that was last replaced or uninstalled" : "No earlier version is kept";
  for (const id of ["activation", "consent", "accept-label", "download", "install"]) $(id).hidden = Boolean(c.reason);
  $("licence-titles").replaceChildren(...(c.licences ?? ["The index names no licence for this map."]).map((title) => element("li", "", title)));
  $("read-licence").hidden = !c.licences;
  setText($("no-install"), state.no_install);
  setText($("backup"));
  showMessage(c.reason && `This map can't be downloaded: ${c.reason}.`);
  enableChoices();
}

function enableChoices() {
  $("download").disabled = !$("accept").checked;
  $("install").disabled = !$("accept").checked || Boolean(state.no_install);
  $("cancel").disabled = false;
}

function drawJob() {
  showMessage(job.message, { done: "good", failed: "bad", waiting: "bad" }[view]);
  setText($("backup"), job.backup && `What was installed before is kept in ${job.backup}`);
  $("open-folder").hidden = !job.folder;
  $("cancel").disabled = Boolean(job.posing);
  if (view === "running") drawProgress();
  if (view === "waiting") {
    $("open-link").href = job.link;
    $("link-host").textContent = $("open-link").hostname;
    $("watch-dir").textContent = job.watch_dir;
    $("then").textContent = job.action === "install" ? "then installed" : "then copied to the game's downloads";
  }
}

function drawProgress() {
  setText($("stage"), `${job.stage ?? firstStage[job.action]}…`);
  if (!job.total) {
    $("bar").removeAttribute("value");
    return setText($("bytes"));
  }
  const now = performance.now();
  samples = [...samples.filter((s) => now - s.at < rateWindow), { at: now, done: job.done }];
  const seconds = (now - samples[0].at) / 1000;
  const rate = seconds > 0.2 ? (job.done - samples[0].done) / seconds : undefined;
  const speed = rate === undefined ? "" : ` · ${rate < 1e6 ? `${Math.round(rate / 1e3)} kB` : megabytes(rate)}/s`;
  $("bar").value = job.done / job.total;
  setText($("bytes"), `${megabytes(job.done)} of ${megabytes(job.total)}${speed}`);
}

// A stalled download sends no event, and its rate must fall all the same.
setInterval(() => job?.phase === "running" && drawProgress(), 500);

function showMessage(text, tone = "") {
  $("message").className = `notice ${tone}`;
  setText($("message"), text);
}

async function showLicence(shown) {
  const box = $("licence-text");
  box.hidden = !shown;
  $("read-licence").ariaExpanded = shown;
  box.replaceChildren();
  if (!shown) return;
  const asked = name;
  const licences = await get(`licences?city=${encodeURIComponent(asked)}`);
  if (asked !== name) return;
  box.replaceChildren(...licences.flatMap((l) => [element("h4", "", l.title), element("pre", l.found ? "" : "missing", l.text)]));
  box.focus();
  box.scrollIntoView({ block: "nearest" });
}

function leaveJob() {
  if (!job) return;
  dismissed = job.id;
  job = undefined;
  post("dismiss", { job: dismissed }).catch(showError);
}

for (const action of Object.keys(firstStage)) {
  $(action).onclick = () => post("start", { city: name, action, accepted: $("accept").checked }).catch(showError);
}
$("accept").onchange = enableChoices;
$("read-licence").onclick = () => showLicence($("licence-text").hidden).catch(showError);
$("choose-file").onclick = () => $("file").click();
$("file").onchange = () => {
  // The outcome arrives as an event. A wrong file is cut off midway, which fails the request.
  if ($("file").files.length > 0) upload($("file").files[0]).catch(() => {});
  $("file").value = "";
};
$("open-folder").onclick = () => post("folder", { folder: job.folder }).catch(showError);
$("back").onclick = () => {
  leaveJob();
  draw();
};
$("cancel").onclick = () => (view === "running" ? post("cancel").catch(showError) : $("dialog").close());
$("close").onclick = () => $("dialog").close();
$("dialog").oncancel = (event) => {
  if (view !== "running") return;
  event.preventDefault();
  $("cancel").click();
};
$("dialog").onclose = () => {
  if ($("dialog").open) return; // opened again since
  leaveJob();
  if (!document.activeElement.closest("main, header")) focusCity(name);
};
