// What a click on one of the program's actions does.

import { get, post, upload } from "./api.js";
import { confirm } from "./confirm.js";
import { $, showError } from "./dom.js";

// The actions that the page carries out itself, by id. main.js adds those that open a part of the page.
export const inPage = { choose: ({ jobs }) => chooseFile(jobs[0]) };

// carryOut resolves to whether the action's request was sent.
export async function carryOut(action, consent = {}) {
  const { request } = action;
  if (inPage[action.id]) {
    inPage[action.id](request);
    return false;
  }
  const question = action.id === "rollback" ? await get("backups", { city: request.cities[0] }) : action.question;
  const answer = question ? await confirm(question) : {};
  if (answer) await post(action.route, { ...request, ...answer, ...consent });
  return Boolean(answer);
}

export const act = (action) => carryOut(action).catch(showError);

// chooseFile only sends the file. Whether it was the right one is told by the next state.
function chooseFile(job) {
  $("file").onchange = ({ target }) => {
    const [file] = target.files;
    target.value = "";
    if (file) upload({ job, name: file.name }, file).catch((error) => showError(new Error(`${file.name} was not taken. ${error.message}`)));
  };
  $("file").click();
}
