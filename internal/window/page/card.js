import { element, redraw } from "./dom.js";
import { percent } from "./format.js";
import { model } from "./model.js";
import { pictureOf } from "./parts.js";

// A Card lasts as long as its city, so that it keeps its picture and the focus.
export class Card {
  constructor(c, { open, tick }) {
    const opens = c.status.state !== "base";
    this.picture = element("span", "picture");
    this.text = element("span", "text");
    this.button = element(opens ? "button" : "div", "city", this.picture, this.text);
    this.button.dataset.city = c.city;
    this.box = Object.assign(element("input"), { type: "checkbox", tabIndex: -1, ariaLabel: `Tick ${c.status.title}` });
    this.box.onchange = () => tick(c.city);
    this.label = element("label", "tick", this.box);
    this.item = element("li", "", this.button, this.label);
    if (opens) this.button.onclick = () => open(c.city);
  }

  draw(c, ticked) {
    const { title, lines, badges, can_tick: canTick } = c.status;
    const job = model.progress.get(c.city);
    const progress = job?.total ? ` ${percent(job.done, job.total)}` : "";
    this.label.hidden = !canTick;
    this.box.checked = ticked;
    redraw(this.picture, c.picture ?? "", () => pictureOf(c));
    redraw(this.text, [title, lines, badges, progress], () => [
      element("span", "name", title),
      ...lines.map((line) => element("span", `detail ${line.tone}`, line.text)),
      element("span", "badges", ...badges.map((badge) => element("span", `badge ${badge.tone}`, badge.text, badge.progress ? progress : ""))),
    ]);
  }
}
