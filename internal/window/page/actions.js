// What a click on one of the program's actions does.

import { $, get, post, showError, upload } from "./common.js";
import { confirm } from "./confirm.js";
import { openDialog } from "./dialog.js";
import { model } from "./model.js";
import { openSetup } from "./setup.js";

// carryOut resolves to whether the action's request was sent.
export async function carryOut(action, consent = {}) {
  const { request } = action;
  const inPage = { open: () => openDialog(request.cities), choose: () => chooseFile(request.jobs[0]), setup: openSetup }[action.id];
  if (inPage) {
    inPage();
    return false;
  }
  const question = action.id === "rollback" ? await get("versions", { city: request.cities[0] }) : action.question;
  const answer = question ? await confirm(question) : {};
  if (answer) await post(action.route, { ...request, ...answer, ...consent });
  return Boolean(answer);
}

export const act = (action) => carryOut(action).catch(showError);

// Only the size is sent of a file that no job can want. The outcome arrives with the state.
function chooseFile(job) {
  $("file").onchange = ({ target }) => {
    const [file] = target.files;
    target.value = "";
    if (!file) return;
    upload({ job, name: file.name, size: file.size }, model.state.wanted_sizes.includes(file.size) ? file : "")
      .catch((error) => showError(new Error(`${file.name} was not taken: ${error.message}`)));
  };
  $("file").click();
}
