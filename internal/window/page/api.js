// The requests to the program. A refusal is thrown as an error that has the program's prompt.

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
