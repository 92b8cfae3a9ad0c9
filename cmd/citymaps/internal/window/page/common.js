// Helpers for the other scripts. Text only ever enters the page through append and textContent.

export const $ = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const e = document.createElement(tag);
  if (className) e.className = className;
  e.append(...children);
  return e;
}

// setText hides an element that has nothing to say, and doesn't make a screen reader repeat itself.
export function setText(e, text = "") {
  if (e.textContent !== text) e.textContent = text;
  e.hidden = !text;
}

export function fact(term, ...description) {
  return element("div", "", element("dt", "", term), element("dd", "", ...description));
}

export function megabytes(bytes) {
  const mb = bytes > 0 ? Math.max(bytes / 1e6, 0.1) : 0;
  return `${mb.toLocaleString("en", { minimumFractionDigits: 1, maximumFractionDigits: 1 })} MB`;
}

export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

async function call(route, options) {
  const response = await fetch(`api/${route}`, options);
  if (!response.ok) throw new Error((await response.text()).trim());
  return response;
}

export const get = async (route) => (await call(route)).json();
export const post = (route, request = {}) => call(route, { method: "POST", body: JSON.stringify(request) });
export const upload = (file) => call("file", { method: "POST", body: file });
