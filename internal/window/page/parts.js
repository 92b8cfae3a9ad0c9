// The buttons and pictures that the cards, the dialog and the queue share.

import { act } from "./actions.js";
import { element, setChildren } from "./dom.js";

// drawActions keeps a button for as long as its action is offered, so that it keeps the focus.
export function drawActions(parent, actions, perform = act) {
  const buttons = actions.map((action) => {
    const key = `${action.id} ${action.label}`;
    const button = [...parent.children].find((b) => b.key === key) ?? element(action.link ? "a" : "button", "", action.label);
    Object.assign(button, { key, className: action.primary ? "button primary" : "button" });
    button.dataset.action = action.id;
    if (action.link) Object.assign(button, { href: action.link, target: "_blank", rel: "noopener noreferrer" });
    else button.onclick = () => perform(action);
    return button;
  });
  setChildren(parent, buttons);
}

// pictureOf returns no element for a city without a picture.
export function pictureOf(c) {
  if (!c?.picture) return [];
  const src = `api/picture?${new URLSearchParams({ pack: c.pack, v: c.picture })}`;
  return [Object.assign(new Image(), { alt: "", loading: "lazy", decoding: "async", src, onerror: ({ target }) => target.remove() })];
}
