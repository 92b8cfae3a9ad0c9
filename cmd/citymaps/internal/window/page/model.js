// What the program has last said, and what follows from it.

export const model = { state: { cities: [] }, cities: new Map(), jobs: new Map() }; // both maps by city

export const isOver = (job) => ["done", "failed", "cancelled"].includes(job.phase);
export const isTransfer = (job) => job.action === "download" || job.action === "install";
export const isInstalled = (c) => c.state === "installed" || c.state === "update available";
export const isBusy = (c) => model.jobs.has(c.city) && !isOver(model.jobs.get(c.city));
export const canTick = (c) => !c.reason && !c.downgrade && !isBusy(c) && (c.state !== "installed" || Boolean(c.damaged));

export function pictureOf(c) {
  return Object.assign(new Image(), { alt: "", loading: "lazy", decoding: "async", src: `api/picture?pack=${encodeURIComponent(c.pack)}&v=${c.picture}` });
}
