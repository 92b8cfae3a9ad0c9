import { $, setText } from "./common.js";

// confirm asks a question, and resolves to whether the player chose the button named yes.
export function confirm({ title, text, warning, yes }) {
  const dialog = $("confirm");
  if (dialog.open) return Promise.resolve(false);
  setText($("confirm-title"), title);
  setText($("confirm-text"), text);
  setText($("confirm-warning"), warning);
  setText($("confirm-yes"), yes);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true }));
}
