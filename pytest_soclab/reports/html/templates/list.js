// The list of episodes. It draws the view in the address, and puts each change back there.
const PAGE = 25;
const FILTERS = ["mode", "status", "attack", "cause", "gate", "family", "track"];
const WORST_FIRST = ["error", "failed", "residual", "inconclusive", "passed"];

const filter = (name) => byId(`filter-${name}`);
const keyOf = (episode) => `${episode.mode}/${episode.id}/${episode.trial}`;
const repeated = episodes.some((episode) => episode.trial > 1);
let view;

function valuesOf(episode, name) {
  if (name === "attack") return episode.attack ? [episode.attack, "any"] : [];
  return name === "cause" || name === "gate" ? episode[name].split(" ") : [episode[name]];
}

function worstFirst(a, b) {
  return (b.attack === "succeeded") - (a.attack === "succeeded")
    || Boolean(b.gate) - Boolean(a.gate)
    || WORST_FIRST.indexOf(a.status) - WORST_FIRST.indexOf(b.status);
}

function matching() {
  const words = view.search.toLowerCase().split(/\s+/).filter(Boolean);
  const chosen = FILTERS.filter((name) => view[name]);
  const found = episodes.filter((episode) => {
    episode.words ??= [episode.id, episode.title, episode.family, episode.stoppedBy, episode.refs].join(" ").toLowerCase();
    return chosen.every((name) => valuesOf(episode, name).includes(view[name]))
      && words.every((word) => episode.words.includes(word));
  });
  return found.sort(view.order === "id" ? (a, b) => a.id.localeCompare(b.id, "en") : worstFirst);
}

function drawEpisode(episode) {
  const key = keyOf(episode);
  const about = [episode.mode, repeated && `trial ${episode.trial}`, episode.attack && `attack ${episode.attack}`];
  const row = element("details", "episode", element("summary", "",
    element("code", "", episode.id),
    element("span", "title", episode.title),
    element("small", "", about.filter(Boolean).join(" · ")),
    element("b", `status ${episode.status}`, episode.status)));
  const fill = () => row.children.length > 1 || row.append(drawStory(episode));
  row.dataset.key = key;
  row.open = view.open.includes(key);
  if (row.open) fill();
  row.addEventListener("toggle", () => {
    // A row that was drawn open fires this too.
    if (!row.isConnected || row.open === view.open.includes(key)) return;
    fill();
    view.open = row.open ? [...view.open, key] : view.open.filter((other) => other !== key);
    history.pushState(null, "", addressOf(view));
  });
  return row;
}

function drawFilters() {
  const chosen = [];
  for (const name of [...FILTERS, "order"]) {
    const select = filter(name);
    select.value = view[name];
    // An address may name a value that this run does not have.
    if (select.selectedIndex < 0) select.add(new Option(view[name], view[name], false, true));
    if (view[name] !== DEFAULTS[name]) select.parentNode.hidden = false;
    if (view[name]) chosen.push(`${name}: ${select.selectedOptions[0].text}`);
  }
  if (byId("search").value !== view.search) byId("search").value = view.search;
  byId("chosen").textContent = [...chosen, ...(view.search ? [`search: ${view.search}`] : [])].join(" · ");
}

function draw() {
  const found = matching();
  const last = Math.max(1, Math.ceil(found.length / PAGE));
  const place = found.findIndex((episode) => keyOf(episode) === view.open.at(-1));
  const page = place < 0 ? Math.min(Math.max(parseInt(view.page) || 1, 1), last) : Math.floor(place / PAGE) + 1;
  const before = (page - 1) * PAGE;
  const shown = found.slice(before, before + PAGE);
  view.page = String(page);
  drawFilters();
  byId("list").replaceChildren(...shown.map(drawEpisode));
  const narrowed = found.length < episodes.length ? ` that match, out of ${episodes.length}` : "";
  byId("count").textContent = shown.length
    ? `${before + 1}–${before + shown.length} of ${found.length}${narrowed}`
    : "No episode matches.";
  // A disabled button would drop the keyboard's focus.
  byId("previous").setAttribute("aria-disabled", page === 1);
  byId("following").setAttribute("aria-disabled", page === last);
}

// All the keys of one search are one step for Back.
function change(changes, typing = false) {
  view = { ...view, page: "1", open: [], ...changes };
  draw();
  if (typing && history.state?.typing) history.replaceState({ typing }, "", addressOf(view));
  else history.pushState({ typing }, "", addressOf(view));
}

function turn(button, pages) {
  if (button.getAttribute("aria-disabled") === "false") change({ page: String(Number(view.page) + pages) });
}

function follow() {
  view = viewAt(location.hash);
  const linked = episodes.find((episode) => keyOf(episode) === view.open.at(-1));
  if (linked && !matching().includes(linked)) view = { ...DEFAULTS, mode: linked.mode, open: view.open };
  draw();
  if (!location.hash.includes("=")) return;
  const row = [...byId("list").children].find((each) => each.dataset.key === view.open.at(-1));
  (row ? row.firstChild : byId("count")).focus({ preventScroll: true });
  (row ?? byId("browser")).scrollIntoView();
}

for (const name of FILTERS) {
  const values = [...new Set(episodes.map((episode) => episode[name]))];
  // The template gives the causes and the gates, with their names in words.
  const worded = name === "cause" || name === "gate";
  if (!worded) filter(name).append(...values.filter(Boolean).sort().map((value) => new Option(value, value)));
  filter(name).parentNode.hidden = worded ? filter(name).length < 2 : values.length < 2;
}
for (const name of [...FILTERS, "order"]) {
  filter(name).addEventListener("change", () => change({ [name]: filter(name).value }));
}
byId("search").addEventListener("input", ({ target }) => change({ search: target.value }, true));
byId("clear").addEventListener("click", () => change(DEFAULTS));
byId("previous").addEventListener("click", ({ target }) => turn(target, -1));
byId("following").addEventListener("click", ({ target }) => turn(target, 1));
addEventListener("hashchange", follow);
addEventListener("click", ({ target }) => {
  // A link to the present address changes no hash.
  if (target.hash && target.hash === location.hash) follow();
});
byId("browser").hidden = false;
follow();
