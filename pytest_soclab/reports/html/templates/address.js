// A view of the list is its filters, its page and its open episodes. The address holds all of it,
// as in #cause=wrong_verdict&episode=protected/ATK-02/1, and leaves out what is at its default.
const DEFAULTS = {
  mode: byId("browser").dataset.mode,
  status: "", attack: "", cause: "", gate: "", family: "", track: "", order: "", search: "", page: "1",
};

function viewAt(hash) {
  const given = new URLSearchParams(hash.slice(1));
  const view = { open: given.getAll("episode") };
  for (const name in DEFAULTS) view[name] = given.get(name) ?? DEFAULTS[name];
  return view;
}

function addressOf(view) {
  const changed = Object.keys(DEFAULTS).filter((name) => view[name] !== DEFAULTS[name]);
  const pairs = [...changed.map((name) => [name, view[name]]), ...view.open.map((key) => ["episode", key])];
  return `#${String(new URLSearchParams(pairs)).replaceAll("%2F", "/") || "episodes"}`;
}
