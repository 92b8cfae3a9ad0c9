import { act } from "./actions.js";
import { $, element, redraw, setChildren, setText, size } from "./common.js";
import { focusCity } from "./list.js";
import { model } from "./model.js";
import { drawActions, noteElement } from "./parts.js";

const rateWindow = 4000; // ms
const rows = new Map(); // by job id
let needy = 0; // rows that needed the player when last drawn

class Row {
  constructor() {
    this.item = $("job").content.firstElementChild.cloneNode(true);
    this.samples = [];
    this.part(".stop").onclick = () => act(this.row.stop);
  }

  part(selector) {
    return this.item.querySelector(selector);
  }

  draw(row) {
    if (row.phase !== this.row?.phase) this.samples = [];
    this.row = row;
    this.item.dataset.job = row.city;
    setText(this.part(".name"), row.title);
    setText(this.part(".phase"), row.phase);
    this.part(".phase").className = `phase ${row.tone}`;
    this.part(".stop").ariaLabel = this.part(".stop").title = row.stop?.label ?? "";
    this.part(".stop").disabled = !row.stop;
    redraw(this.part(".notes"), row.notes, (notes) => notes.map(noteElement));
    drawActions(this.part(".actions"), row.actions);
    this.drawProgress();
  }

  drawProgress() {
    const { done, total } = model.progress.get(this.row.city) ?? {};
    this.part("progress").hidden = !this.row.running;
    if (!this.row.running || !total) {
      this.part("progress").removeAttribute("value");
      return setText(this.part(".bytes"));
    }
    const now = performance.now();
    this.samples = [...this.samples.filter((s) => now - s.at < rateWindow && s.done <= done), { at: now, done }];
    const seconds = (now - this.samples[0].at) / 1000;
    const rate = (done - this.samples[0].done) / seconds;
    const speed = seconds > 0.2 ? ` · ${rate < 1e6 ? `${Math.round(rate / 1e3)} kB` : size(rate)}/s` : "";
    this.part("progress").value = done / total;
    this.part("progress").ariaLabel = this.row.title;
    setText(this.part(".bytes"), `${size(done)} of ${size(total)}${speed}`);
  }
}

export function drawQueue() {
  const { queue } = model.state;
  const list = $("queue").querySelector("ol");
  const focused = $("queue").contains(document.activeElement) && document.activeElement;
  const focusedRow = focused && focused.closest("li");
  const ids = new Set(queue.rows.map((row) => row.job));
  for (const id of rows.keys()) if (!ids.has(id)) rows.delete(id);
  for (const row of queue.rows) {
    if (!rows.has(row.job)) rows.set(row.job, new Row());
    rows.get(row.job).draw(row);
  }
  setChildren(list, queue.rows.map((row) => rows.get(row.job).item));
  setText($("queue-count"), queue.summary);
  $("queue-count").className = queue.tone;
  drawActions($("queue-actions"), queue.actions);
  redraw($("queue-hints"), queue.hints, (hints) => hints.map((text) => element("p", "", text)));
  $("queue").hidden = queue.rows.length === 0;
  // The rows that need the player come first.
  if (queue.needy > needy) {
    setFolded(false);
    list.scrollTop = 0;
  }
  needy = queue.needy;
  // The button that had the keyboard may be gone, or its row moved.
  if (focused && focused !== document.activeElement) {
    if (focused.checkVisibility()) focused.focus({ preventScroll: true });
    else if (focusedRow?.isConnected) focusedRow.querySelector(".stop").focus({ preventScroll: true });
    else focusCity();
  }
}

// Only a narrow window, in which the queue covers the list, has the button.
function setFolded(folded) {
  $("queue").classList.toggle("folded", folded);
  $("fold").textContent = folded ? "Show" : "Hide";
}
$("fold").onclick = () => setFolded(!$("queue").classList.contains("folded"));

// A stalled download sends no event, and its rate must fall all the same.
setInterval(() => rows.forEach((row) => row.row.running && row.drawProgress()), 500);
