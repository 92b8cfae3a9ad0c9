// Helpers that build and change elements. Text only ever enters the page through append and textContent.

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

export function noteElement({ tone, text, code, detail }) {
  const note = element("div", `note ${tone}`, element("p", "", text));
  if (code) note.append(element("code", "", code));
  if (detail) note.append(element("details", "", element("summary", "", "Details"), element("p", "", detail)));
  return note;
}

export const drawNotes = (parent, notes) => redraw(parent, notes, () => notes.map(noteElement));

// noteOf returns the note to show for an error. The program's own errors come with one.
export const noteOf = (error) => error.prompt?.note ?? { tone: "bad", text: error.message };

export function showError(error) {
  drawNotes($("page-error"), [noteOf(error)]);
  $("page-error").scrollIntoView({ block: "center" });
}
