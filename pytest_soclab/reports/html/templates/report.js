"use strict";
// Reads the run's data and draws one episode. Text from the run enters the page only as text nodes.
const NO_RECORD = -1;
const FIELDS = ["mode", "id", "title", "status", "attack", "family", "cause", "gate", "track", "stoppedBy", "refs", "record", "rerun"];

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const texts = (indexes) => indexes.map((index) => data.texts[index]);

const episodes = data.episodes.map(([trial, timeline, fields, reasons]) => {
  const episode = { trial, timeline, reasons };
  FIELDS.forEach((name, place) => (episode[name] = data.texts[fields[place]]));
  return episode;
});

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
    episode.rerun && drawRerun(episode.rerun));
}
