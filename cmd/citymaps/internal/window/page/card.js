import { element, extent, percent, redraw, sentence, size } from "./common.js";
import { canTick, isBusy, isInstalled, isTransfer, model, pictureOf } from "./model.js";

// badges returns a city's states, each as its class and its text.
function badges(c) {
  const job = model.jobs.get(c.city);
  if (isBusy(c) && isTransfer(job)) {
    const running = job.total ? `${job.stage} ${percent(job.done, job.total)}` : "Starting";
    return [job.phase === "waiting" ? ["warn", job.cause ? "Download failed" : "Needs its file"] : ["busy", job.phase === "queued" ? "In the queue" : running]];
  }
  const held = (c.state === "downloadable" || c.state === "update available") && c.downloaded_bytes;
  return [
    job?.phase === "failed" && isTransfer(job) && ["bad", "Failed"],
    c.damaged && ["bad", "Damaged"],
    c.restart_required && ["restart", "Restart required"],
    c.state === "update available" && ["good", c.version === c.installed_version ? "Update: new build" : `Update to ${c.version}`],
    isInstalled(c) && !c.installed_sha256 && ["plain", "Not checked"],
    c.warning && ["warn", "Another copy"],
    held && ["plain", held === c.bytes ? "Downloaded" : `${percent(held, c.bytes)} downloaded`],
  ].filter(Boolean);
}

function lines(c) {
  const joined = (...parts) => parts.filter(Boolean).join(" · ");
  if (c.state === "base") return ["Comes with the game"];
  if (isInstalled(c)) return [joined(c.installed_version ? `Version ${c.installed_version}` : "Installed", c.country)];
  if (c.state === "unavailable") return [sentence(c.reason), c.can_roll_back && "It can be brought back"];
  return [joined(c.country, size(c.bytes), !c.country && c.version), joined(extent(c), c.buildings && `${c.buildings.toLocaleString("en")} buildings`)];
}

// A Card lasts as long as its city, so that it keeps its picture and the keyboard.
export class Card {
  constructor(c, { open, tick }) {
    this.picture = element("span", "picture");
    this.text = element("span", "text");
    this.button = element(c.state === "base" ? "div" : "button", "city", this.picture, this.text);
    this.button.dataset.city = c.city;
    this.box = Object.assign(element("input"), { type: "checkbox", tabIndex: -1, ariaLabel: `Tick ${c.city}` });
    this.box.onchange = () => tick(c.city);
    this.label = element("label", "tick", this.box);
    this.item = element("li", "", this.button, this.label);
    if (c.state !== "base") this.button.onclick = () => open(c.city);
  }

  draw(c, ticked) {
    redraw(this.picture, c.picture ?? "", (picture) => (picture ? [Object.assign(pictureOf(c), { onerror: () => this.picture.replaceChildren() })] : []));
    this.label.hidden = !canTick(c);
    this.box.checked = ticked;
    redraw(this.text, [lines(c).filter(Boolean), badges(c)], ([details, states]) => [
      element("span", "name", c.city),
      ...details.map((line) => element("span", "detail", line)),
      element("span", "badges", ...states.map(([tone, text]) => element("span", `badge ${tone}`, text))),
    ]);
  }
}
