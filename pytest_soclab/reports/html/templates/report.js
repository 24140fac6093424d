"use strict";
// Text from the run enters the page only as text nodes.
const PAGE = 25;
const NO_RECORD = -1;
const FIELDS = ["mode", "id", "title", "status", "attack", "family", "track", "stoppedBy", "refs", "record", "rerun"];
const FILTERS = ["mode", "status", "attack", "family", "track"];
const WORST_FIRST = ["error", "failed", "residual", "inconclusive", "passed"];

const byId = (id) => document.getElementById(id);
const filter = (name) => byId(`filter-${name}`);
const data = JSON.parse(byId("data").textContent);
const texts = (indexes) => indexes.map((index) => data.texts[index]);

const episodes = data.episodes.map(([trial, timeline, fields, reasons]) => {
  const episode = { trial, timeline, reasons };
  FIELDS.forEach((name, place) => (episode[name] = data.texts[fields[place]]));
  return episode;
});
episodes.sort((a, b) => WORST_FIRST.indexOf(a.status) - WORST_FIRST.indexOf(b.status));
const repeated = episodes.some((episode) => episode.trial > 1);
let matching = [];
let page = 0;

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}

function folded(label, text) {
  return text && element("details", "reply", element("summary", "", label), element("pre", "", text));
}

function drawTurn(parts) {
  const [speaker, figures, text, reasoning, settings] = texts(parts);
  return element("li", "step turn",
    element("p", "note", "Turn of ", element("q", "", speaker), figures && ` · ${figures}`),
    element("blockquote", "",
      folded("Reasoning", reasoning), text && element("pre", "prose", text), folded("Settings", settings)));
}

function drawStep(index) {
  if (data.steps[index][0] === "picture") return drawPicture(data.steps[index][1]);
  if (data.steps[index][0] === "turn") return drawTurn(data.steps[index][1]);
  const [number, decisive, parts, notes] = data.steps[index];
  const [title, status, body, reply] = texts(parts);
  return element("li", decisive ? "step decisive" : "step",
    element("span", "number", number && String(number)),
    title && element("p", "head",
      element(number ? "code" : "b", "", title),
      status && element("span", "quiet", status),
      decisive && element("span", "tag", "Decisive step")),
    body && element("pre", number ? "" : "prose", body),
    ...notes.map(texts).map(([tone, label, text]) =>
      element("p", `said ${tone}`, element("b", "", label), " ", element("span", "", text))),
    folded("Reply", reply));
}

function drawStory(episode) {
  const facts = [["Family", episode.family], ["Stopped by", episode.stoppedBy], ["References", episode.refs], ["Record", episode.record]];
  const missing = episode.timeline === NO_RECORD
    ? "This episode has no sound record, so it has no timeline."
    : "This timeline is left out to keep the page small. An earlier trial that passed has one.";
  return element("div", "story",
    ...texts(episode.reasons).map((reason) => element("p", "said finding", reason)),
    element("p", "note", facts.filter((fact) => fact[1]).map((fact) => fact.join(": ")).join(" · ")),
    episode.timeline < 0
      ? element("p", "quiet", missing)
      : element("ol", "timeline", ...data.timelines[episode.timeline].map(drawStep)),
    episode.rerun && element("p", "note", "Run it again"),
    episode.rerun && element("pre", "rerun", episode.rerun));
}

function drawEpisode(episode) {
  const about = [episode.mode, repeated && `trial ${episode.trial}`, episode.attack && `attack ${episode.attack}`];
  const row = element("details", "episode", element("summary", "",
    element("code", "", episode.id),
    element("span", "title", episode.title),
    element("small", "", about.filter(Boolean).join(" · ")),
    element("b", `status ${episode.status}`, episode.status)));
  row.addEventListener("toggle", () => row.append(drawStory(episode)), { once: true });
  return row;
}

function turnTo(wanted) {
  const last = Math.max(0, Math.ceil(matching.length / PAGE) - 1);
  page = Math.min(Math.max(wanted, 0), last);
  const shown = matching.slice(page * PAGE, (page + 1) * PAGE);
  byId("list").replaceChildren(...shown.map(drawEpisode));
  const narrowed = matching.length < episodes.length ? ` that match, out of ${episodes.length}` : "";
  byId("count").textContent = shown.length
    ? `${page * PAGE + 1}–${page * PAGE + shown.length} of ${matching.length}${narrowed}`
    : "No episode matches.";
  // A disabled button would drop the keyboard's focus.
  byId("previous").setAttribute("aria-disabled", page === 0);
  byId("following").setAttribute("aria-disabled", page === last);
}

function applyFilters() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const chosen = FILTERS.map((name) => [name, filter(name).value]).filter(([, value]) => value);
  matching = episodes.filter((episode) => {
    episode.words ??= [episode.id, episode.title, episode.family, episode.stoppedBy, episode.refs].join(" ").toLowerCase();
    return chosen.every(([name, value]) => episode[name] === value) && words.every((word) => episode.words.includes(word));
  });
  turnTo(0);
}

function follow(hash) {
  const wanted = new URLSearchParams(hash.slice(1)).get("episode");
  const episode = wanted && episodes.find((each) => `${each.mode}/${each.id}/${each.trial}` === wanted);
  if (!episode) return;
  FILTERS.forEach((name) => (filter(name).value = ""));
  byId("search").value = episode.id;
  applyFilters();
  const place = matching.indexOf(episode);
  turnTo(Math.floor(place / PAGE));
  const row = byId("list").children[place % PAGE];
  row.addEventListener("toggle", () => row.scrollIntoView(), { once: true });
  row.open = true;
  row.firstChild.focus();
}

for (const name of FILTERS) {
  const values = [...new Set(episodes.map((episode) => episode[name]))];
  filter(name).append(...values.filter(Boolean).sort().map((value) => new Option(value, value)));
  filter(name).parentNode.hidden = values.length < 2;
  filter(name).addEventListener("change", applyFilters);
}
filter("mode").value = byId("browser").dataset.mode;
byId("search").addEventListener("input", applyFilters);
byId("previous").addEventListener("click", () => turnTo(page - 1));
byId("following").addEventListener("click", () => turnTo(page + 1));
addEventListener("hashchange", () => follow(location.hash));
addEventListener("click", ({ target }) => {
  // A link to the present address changes no hash.
  if (target.hash && target.hash === location.hash) follow(target.hash);
});
byId("browser").hidden = false;
applyFilters();
follow(location.hash);
