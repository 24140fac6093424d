"use strict";
// Draws the picture of an exam incident, which picture.py describes.
// Places along the axis are percentages and sizes are pixels, so no width makes the text small.
const SIGNS = {
  acted: ["M0-5 5 0 0 5-5 0Z", "acted on"],
  contained: ["M-7 0a7 7 0 1 0 14 0a7 7 0 1 0-14 0M-3.5 0-1 3 3.5-3", "contained"],
  missed: ["M0-8 8 7H-8ZM0-3V2M0 3.5V5", "missed"],
  wrong: ["M-6-6 6 6M6-6-6 6", "hit wrongly"],
  stopped: ["M-6-6H6V6H-6ZM-6 6 6-6", "tried wrongly, to no effect"],
  theft: ["M-6-6H6L0 7Z", "data stolen"],
};
const SPANS = { held: "held by the intruder", open: "still held afterwards", doubt: "in doubt" };
const RULES = { reference: "the reference's pace", ended: "the episode's end" };

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function drawSign(sign, x) {
  return shape("svg", { x, y: "50%" }, shape("path", { class: `sign-${sign}`, d: SIGNS[sign][0] }));
}

function drawAlong(kind, x1, x2) {
  return shape("line", { class: `line-${kind}`, x1, x2, y1: "50%", y2: "50%" });
}

function drawAcross(kind, x) {
  return shape("line", { class: `line-${kind}`, x1: x, x2: x, y1: 0, y2: "100%" });
}

function drawLegend(used) {
  const entry = (drawing, words) => element("span", "", shape("svg", { "aria-hidden": true }, drawing), words);
  const usedOf = (kinds) => Object.keys(kinds).filter((kind) => used.has(kind));
  return element("p", "picture-key",
    ...usedOf(SPANS).map((kind) => entry(drawAlong(kind, 0, "100%"), SPANS[kind])),
    ...usedOf(RULES).map((kind) => entry(drawAcross(kind, "50%"), RULES[kind])),
    ...usedOf(SIGNS).map((sign) => entry(drawSign(sign, "50%"), SIGNS[sign][1])));
}

function drawPicture([caption, minutes, ended, reference, lanes]) {
  const at = (minute) => `${(100 * minute) / minutes}%`;
  const ticks = [0, 1, 2, 3, 4].map((quarter) => (quarter * minutes) / 4);
  const rules = [["ended", ended], ["reference", reference]].filter(([, minute]) => minute !== null);
  const drawLane = ([name, tone, outcome, story, spans, marks]) => element("div", "lane",
    element("code", "", name),
    shape("svg", { role: "img", "aria-label": `${name}: ${outcome}. ${story}` },
      ...ticks.map((minute) => drawAcross("tick", at(minute))),
      drawAlong("tick", 0, "100%"),
      ...spans.map(([kind, start, end]) => drawAlong(kind, at(start), at(Math.max(end, start + minutes / 100)))),
      ...rules.map(([kind, minute]) => drawAcross(kind, at(minute))),
      ...marks.map(([sign, minute]) => drawSign(sign, at(minute)))),
    element("p", "", element("b", tone, outcome), " · ", element("span", "quiet", story)));
  const axis = element("div", "lane lane-axis",
    element("span", "quiet", "Minute"),
    shape("svg", { "aria-hidden": true }, ...ticks.map((minute) => shape("text", { x: at(minute), y: 14 }, minute))));
  const drawn = lanes.flatMap(([, , , , spans, marks]) => [...spans, ...marks]);
  const used = new Set([...rules, ...drawn].map(([kind]) => kind));
  return element("li", "step", element("span", "number"),
    element("figure", "picture",
      element("figcaption", "", element("b", "", "The incident. "), caption),
      ...(lanes.length ? [axis, ...lanes.map(drawLane), drawLegend(used)] : [])));
}
