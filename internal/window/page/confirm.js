// The dialog that asks before an uninstall, a downgrade or a rollback.

import { $, element, setText } from "./dom.js";

function choiceElement({ backup, label, warning, disabled, default: checked }) {
  const radio = Object.assign(element("input"), { type: "radio", name: "backup", value: backup, checked, disabled });
  return element("label", "", radio, element("span", "", label, ...(warning ? [element("span", "note warn", warning)] : [])));
}

// confirm asks one of the program's questions. It resolves to the fields that the answer adds to the request, or to null.
export function confirm({ title, text, yes, choices = [] }) {
  const dialog = $("confirm");
  if (dialog.open) return Promise.resolve(null);
  setText($("confirm-title"), title);
  setText($("confirm-text"), text);
  setText($("confirm-yes"), yes);
  $("choices").replaceChildren(...choices.map(choiceElement));
  dialog.returnValue = "";
  dialog.showModal();
  const answer = () => (dialog.returnValue === "yes" ? { backup: $("choices").querySelector(":checked")?.value } : null);
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(answer()), { once: true }));
}
