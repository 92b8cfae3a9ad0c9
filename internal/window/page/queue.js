// The panel of jobs.

import { act } from "./actions.js";
import { $, drawNotes, setChildren, setText } from "./dom.js";
import { size } from "./format.js";
import { focusCity } from "./list.js";
import { model } from "./model.js";
import { drawActions } from "./parts.js";

const rateWindow = 4000; // ms
const rows = new Map(); // by job id
const list = $("queue").querySelector("ol");
let urgent = 0; // how many rows needed the player when they were last put in order
let pointerY; // where the mouse is, while it is over the rows

class Row {
  constructor() {
    this.item = $("job").content.firstElementChild.cloneNode(true);
    this.samples = [];
    this.part(".stop").onclick = () => act(this.row.stop);
    this.part(".name").onclick = () => act({ id: "open", request: { cities: [this.row.city] } });
  }

  part(selector) {
    return this.item.querySelector(selector);
  }

  draw(row) {
    if (row.phase !== this.row?.phase) {
      this.samples = [];
      this.item.classList.remove("same-cause");
    }
    this.row = row;
    this.item.dataset.job = row.city;
    setText(this.part(".name"), row.title);
    setText(this.part(".phase"), row.phase);
    this.part(".phase").className = `phase ${row.tone}`;
    this.part(".stop").ariaLabel = this.part(".stop").title = row.stop?.label ?? "";
    this.part(".stop").disabled = !row.stop;
    drawNotes(this.part(".notes"), row.notes);
    drawActions(this.part(".first-action"), row.compact ? row.actions.slice(0, 1) : []);
    drawActions(this.part(".actions"), row.compact ? [] : row.actions);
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
  const focused = $("queue").contains(document.activeElement) && document.activeElement;
  const focusedRow = focused && focused.closest("li");
  if (pointerY === undefined) drawInOrder(queue);
  else drawInPlace(queue);
  setText($("queue-count"), queue.summary);
  $("queue-count").className = queue.tone;
  drawActions($("queue-actions"), queue.actions);
  setText($("queue-hint"), queue.hint);
  $("queue").hidden = queue.rows.length === 0;
  if ($("queue").hidden) pointerY = undefined;
  // The button that had the focus may be gone, or its row moved.
  if (focused && focused !== document.activeElement) {
    if (focused.checkVisibility()) focused.focus({ preventScroll: true });
    else if (focusedRow?.isConnected) focusedRow.querySelector(".stop").focus({ preventScroll: true });
    else focusCity();
  }
}

// drawRows returns the rows' elements, in the program's order.
function drawRows(queue) {
  const ids = new Set(queue.rows.map((row) => row.job));
  for (const id of rows.keys()) if (!ids.has(id)) rows.delete(id);
  return queue.rows.map((row) => {
    if (!rows.has(row.job)) rows.set(row.job, new Row());
    rows.get(row.job).draw(row);
    return rows.get(row.job).item;
  });
}

// drawInOrder puts the rows that need the player first, and in view.
function drawInOrder(queue) {
  const items = drawRows(queue);
  for (const e of [list, ...items]) e.style.minHeight = e.style.maxHeight = "";
  list.classList.remove("held");
  setChildren(list, items);
  // A cause is said once for the failures that share it, so that they all fit the screen.
  const cause = (row) => row?.compact && row.notes.map((note) => note.text).join();
  queue.rows.forEach((row, i) => items[i].classList.toggle("same-cause", Boolean(cause(row)) && cause(row) === cause(queue.rows[i - 1])));
  if (queue.urgent > urgent) {
    setFolded(false);
    list.scrollTop = 0;
  }
  urgent = queue.urgent;
}

// drawInPlace keeps the row under the mouse where it is. The rows keep their order and don't shrink,
// and if one above it grows, the list scrolls by as much.
function drawInPlace(queue) {
  const shown = [...list.children];
  const boxes = shown.map((item) => item.getBoundingClientRect());
  const pointed = boxes.findIndex((box) => pointerY >= box.top && pointerY < box.bottom);
  list.style.maxHeight ||= `${list.getBoundingClientRect().height}px`;
  shown.forEach((item, i) => { item.style.minHeight = `${boxes[i].height}px`; });
  const items = drawRows(queue);
  setChildren(list, [...new Set([...shown.filter((item) => items.includes(item)), ...items])]);
  const moved = shown[pointed]?.isConnected ? shown[pointed].getBoundingClientRect().top - boxes[pointed].top : 0;
  if (moved > 0) list.classList.add("held");
  list.scrollTop += moved;
}

list.onpointermove = ({ pointerType, clientY }) => {
  if (pointerType === "mouse") pointerY = clientY;
};
list.onpointerleave = () => {
  pointerY = undefined;
  drawQueue();
};

// Only a narrow window, in which the queue covers the list, has the button.
function setFolded(folded) {
  $("queue").classList.toggle("folded", folded);
  $("fold").textContent = folded ? "Show" : "Hide";
}
$("fold").onclick = () => setFolded(!$("queue").classList.contains("folded"));

// A stalled download sends no event, and its rate must fall all the same.
setInterval(() => rows.forEach((row) => row.row.running && row.drawProgress()), 500);
