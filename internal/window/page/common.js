// Helpers for the other scripts. Text only ever enters the page through append and textContent.

export const $ = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const e = document.createElement(tag);
  if (className) e.className = className;
  e.append(...children);
  return e;
}

// setText hides an element that has nothing to say, and doesn't make a screen reader repeat itself.
export function setText(e, text) {
  if (e.textContent !== (text || "")) e.textContent = text || "";
  e.hidden = !text;
}

// setChildren moves no child that is in its place, since moving an element takes the focus from it.
export function setChildren(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = next.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}

// redraw calls draw only if what the element shows has changed, which keeps the player's selection and focus.
const drawn = new WeakMap();
export function redraw(e, shown, draw) {
  const text = JSON.stringify(shown);
  if (drawn.get(e) !== text) e.replaceChildren(...draw(shown));
  drawn.set(e, text);
}

export function fact(term, ...description) {
  return element("div", "", element("dt", "", term), element("dd", "", ...description));
}

const oneDecimal = new Intl.NumberFormat("en", { minimumFractionDigits: 1, maximumFractionDigits: 1 });
export const size = (bytes) => (bytes >= 1e9 ? `${oneDecimal.format(bytes / 1e9)} GB` : `${oneDecimal.format(bytes > 0 ? Math.max(bytes / 1e6, 0.1) : 0)} MB`);
export const totalSize = (cities) => size(cities.reduce((sum, c) => sum + c.bytes, 0));
export const countCities = (n) => (n === 1 ? "1 city" : `${n} cities`);
export const percent = (done, total) => `${Math.floor((100 * done) / total)}%`;

export function noteElement({ tone, text, code, detail }) {
  const note = element("div", `note ${tone}`, element("p", "", text));
  if (code) note.append(element("code", "", code));
  if (detail) note.append(element("details", "", element("summary", "", "Details"), element("p", "", detail)));
  return note;
}

export const drawNotes = (parent, notes) => redraw(parent, notes, () => notes.map(noteElement));

// noteOf returns the note to show for an error. The program's own errors come with one.
export const noteOf = (error) => error.prompt?.note ?? { tone: "bad", text: error.message };

export class Unreachable extends Error {}

async function call(route, options) {
  const response = await fetch(`api/${route}`, options).catch((error) => {
    throw error instanceof TypeError ? new Unreachable("City maps did not answer.") : error;
  });
  if (response.ok) return response;
  const prompt = await response.json();
  throw Object.assign(new Error(prompt.note.text), { prompt });
}

export const get = async (route, query = {}) => (await call(`${route}?${new URLSearchParams(query)}`)).json();
export const post = (route, request, signal) => call(route, { method: "POST", body: JSON.stringify(request), signal });
export const upload = (query, body) => call(`file?${new URLSearchParams(query)}`, { method: "POST", body });

export function showError(error) {
  drawNotes($("page-error"), [noteOf(error)]);
  $("page-error").scrollIntoView({ block: "center" });
}
