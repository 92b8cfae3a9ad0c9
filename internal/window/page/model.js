// What the program has last said. The page draws it, and works out nothing about a city for itself.

export const model = {
  state: { cities: [], for_all: [], version: {}, queue: { rows: [], actions: [] } },
  cities: new Map(), // by name
  progress: new Map(), // of the running jobs, by city
};
