import { $, post, sentence, setChildren, setText, showError, size, upload } from "./common.js";
import { dialogJob } from "./dialog.js";
import { focusCity } from "./list.js";
import { isOver, isTransfer, model } from "./model.js";

const rateWindow = 4000; // ms
const phases = { queued: "Queued", waiting: "Needs its file", done: "Done", failed: "Failed", cancelled: "Cancelled" };
const rows = new Map(); // by job id

const shownJobs = () => [...model.jobs.values()].filter((job) => job !== dialogJob());
const idsOf = (jobs) => ({ jobs: jobs.map((job) => job.id) });

class Row {
  constructor() {
    this.item = $("job").content.firstElementChild.cloneNode(true);
    this.samples = [];
    const send = (route) => post(route, { job: this.job.id, folder: this.job.folder }).catch(showError);
    this.part(".stop").onclick = () => send(isOver(this.job) ? "dismiss" : "cancel");
    this.part(".retry").onclick = () => send("retry");
    this.part(".folder").onclick = () => send("folder");
    this.part(".choose").onclick = () => this.part("input").click();
    this.part("input").onchange = ({ target }) => {
      if (target.files.length > 0) this.offer(target.files[0]);
      target.value = "";
    };
  }

  part(selector) {
    return this.item.querySelector(selector);
  }

  // offer sends only the size of a file that has the wrong one. The outcome arrives as an event.
  offer(file) {
    const fits = file.size === model.cities.get(this.job.city).bytes;
    upload({ job: this.job.id, name: file.name, size: file.size }, fits ? file : "").catch((error) => {
      if (!isOver(this.job)) this.refusal = `${file.name} could not be read: ${error.message}`;
      this.draw(this.job);
    });
  }

  draw(job) {
    if (job.stage !== this.job?.stage || job.done < this.job?.done) this.samples = [];
    if (job.message !== this.job?.message || job.phase !== this.job?.phase) this.refusal = undefined;
    this.job = job;
    const waiting = job.phase === "waiting";
    this.item.className = job.phase;
    this.item.dataset.job = job.city;
    setText(this.part(".name"), job.city);
    setText(this.part(".phase"), waiting && job.cause ? "Stopped" : phases[job.phase] ?? `${job.stage ?? "Working"}…`);
    this.part(".stop").ariaLabel = this.part(".stop").title = isOver(job) ? `Take ${job.city} off the list` : `Cancel ${job.city}`;
    this.part(".stop").disabled = Boolean(job.posing);
    setText(this.part(".message"), this.refusal ?? job.message);
    setText(this.part(".warning"), sentence(job.warning));
    setText(this.part(".backup"), job.backup && "What was installed before is set aside.");
    this.part(".backup").title = job.backup ?? "";
    this.part(".retry").hidden = !(waiting ? job.cause : isTransfer(job) && isOver(job) && job.phase !== "done");
    this.part(".folder").hidden = !job.folder;
    for (const selector of [".fetch", ".open", ".choose"]) this.part(selector).hidden = !waiting;
    if (waiting) {
      this.part(".open").href = job.link;
      setText(this.part(".host"), this.part(".open").hostname);
      setText(this.part("code"), model.cities.get(job.city)?.zip);
    }
    this.drawProgress();
  }

  drawProgress() {
    const { phase, done, total } = this.job;
    this.part("progress").hidden = phase !== "running";
    if (phase !== "running" || !total) {
      this.part("progress").removeAttribute("value");
      return setText(this.part(".bytes"));
    }
    const now = performance.now();
    this.samples = [...this.samples.filter((s) => now - s.at < rateWindow), { at: now, done }];
    const seconds = (now - this.samples[0].at) / 1000;
    const rate = (done - this.samples[0].done) / seconds;
    const speed = seconds > 0.2 ? ` · ${rate < 1e6 ? `${Math.round(rate / 1e3)} kB` : size(rate)}/s` : "";
    this.part("progress").value = done / total;
    this.part("progress").ariaLabel = this.job.city;
    setText(this.part(".bytes"), `${size(done)} of ${size(total)}${speed}`);
  }
}

export function drawQueue() {
  const jobs = shownJobs();
  const focused = $("queue").contains(document.activeElement) && document.activeElement;
  const ids = new Set(jobs.map((job) => job.id));
  for (const id of rows.keys()) if (!ids.has(id)) rows.delete(id);
  for (const job of jobs) {
    if (!rows.has(job.id)) rows.set(job.id, new Row());
    rows.get(job.id).draw(job);
  }
  setChildren($("queue").querySelector("ol"), jobs.map((job) => rows.get(job.id).item));
  const count = (phase) => jobs.filter((job) => job.phase === phase).length;
  setText($("queue-count"), `${count("done")} of ${jobs.length} done${count("failed") > 0 ? `, ${count("failed")} failed` : ""}`);
  $("queue").hidden = jobs.length === 0;
  $("cancel-all").hidden = $("keep-open").hidden = jobs.every(isOver);
  $("clear-finished").hidden = !jobs.every(isOver);
  $("watching").hidden = count("waiting") === 0;
  setText($("watch-dir"), jobs.find((job) => job.watch_dir)?.watch_dir);
  // The button that had the keyboard may be gone.
  if (focused && !focused.checkVisibility()) {
    if (focused.isConnected && focused.closest("li")) focused.closest("li").querySelector(".stop").focus();
    else focusCity();
  }
}

$("cancel-all").onclick = () => post("cancel", idsOf(shownJobs())).catch(showError);
$("clear-finished").onclick = () => post("dismiss", idsOf(shownJobs().filter(isOver))).catch(showError);

// A stalled download sends no event, and its rate must fall all the same.
setInterval(() => rows.forEach((row) => row.job.phase === "running" && row.drawProgress()), 500);
