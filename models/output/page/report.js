// The rest of the page. The user's text only ever becomes text nodes.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const sources = new Map(Object.entries(data.sources));
const { launches, faults, platform } = data.report;
const whole = (number) => Math.round(number).toLocaleString("en-US");
const percent = (share) => Math.round(100 * share) + "%";
const placeOf = (entry) => (entry.line ? entry.file.split("/").pop() + ":" + entry.line : "");
const keyOf = (entry) => entry.line + ":" + entry.file;
const sourceRows = new Map();
const useOf = (launch) => data.uses[data.use_of_launch[launches.indexOf(launch)]];

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function coloured(tag, colour, properties = {}) {
  const node = element(tag, properties);
  node.style.background = colour;
  return node;
}

const numberCell = (text, tag = "td") => element(tag, { className: "number" }, text);
const link = (entry) => element("a", { onclick: () => reveal(entry), title: entry.file }, placeOf(entry));

function reveal(entry) {
  const row = entry && sourceRows.get(keyOf(entry));
  if (!row) return;
  document.querySelector(".chosen")?.classList.remove("chosen");
  row.classList.add("chosen");
  row.scrollIntoView({ block: "center" });
}

function showTip(span, event) {
  const tip = byId("tip");
  tip.hidden = !span;
  if (!span) return;
  tip.textContent = [
    `${Timeline.nameOf(span)} on ${span.core} ${span.pipe}`,
    `${whole(span.end - span.begin)} cycles, from cycle ${whole(span.begin)}`,
    span.bank && `${whole(span.bank)} of them in bank conflicts`,
    span.memory && `${whole(span.memory)} of them waiting for memory`,
    span.line && `${placeOf(span)}  ${sources.get(span.file)?.[span.line - 1]?.trim() ?? ""}`,
  ].filter(Boolean).join("\n");
  tip.style.left = Math.max(0, Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 20)) + "px";
  tip.style.top = event.clientY + 16 + "px";
}

function showFacts(launch) {
  document.title = byId("title").textContent = `${launch.kernel} on ${platform}`;
  const [nearest] = Object.keys(launch.bound.limits);
  const facts = [
    [launch.complete ? "time" : "time until it was stopped", launch.time_us.toFixed(2) + " µs"],
    ["cycles", whole(launch.cycles)],
    ["blocks", whole(launch.blocks)],
    ["instructions", whole(launch.instructions)],
    ["bound by", launch.bound.name],
    [`of the ${nearest} limit`, percent(launch.bound.fraction)],
  ];
  byId("facts").replaceChildren(...facts.map(([name, value]) => element("div", {}, element("b", {}, value), name)));
}

function showAdvice({ advice = [], cycles }) {
  const section = byId("advice");
  section.hidden = advice.length === 0;
  section.replaceChildren(section.firstChild, ...advice.map((item) =>
    element("p", {}, link(item), " ", element("b", {}, item.message), `: ${item.fix}.`,
      element("small", {}, `up to ${whole(item.cycles)} cycles, ${percent(item.cycles / cycles)}`))));
}

function showUtilisation(launch) {
  const rows = Object.entries(launch.pipes).filter(([, pipe]) => pipe.busy_cycles > 0).map(([name, pipe]) => {
    const rank = (state) => ({ starved: 1, idle: 2 })[state] ?? 0;
    const parts = Object.entries(pipe.attribution).sort(([a], [b]) => rank(a) - rank(b)).map(([state, cycles]) => {
      const share = cycles / (pipe.cores * launch.cycles);
      const colour = state === "work" ? PIPE_COLOURS[name] : STATE_COLOURS[state] ?? STATE_COLOURS.stalled;
      const part = coloured("div", colour, { title: `${phrase(state)}: ${percent(share)}` });
      part.style.width = 100 * share + "%";
      return part;
    });
    return element("div", { className: "pipe" }, element("span", {}, name), element("div", { className: "stack" }, ...parts),
      element("span", {}, percent(pipe.busy_cycles / launch.cycles)));
  });
  const memories = ["L2", "HBM"].map((name) => {
    const share = Math.min(1, launch.bound.limits[name] / Math.max(1, launch.cycles));
    const part = coloured("div", "#41536b");
    part.style.width = 100 * share + "%";
    const stack = coloured("div", STATE_COLOURS.idle, { className: "stack" });
    stack.append(part);
    return element("div", { className: "pipe" }, element("span", {}, name), stack, element("span", {}, percent(share)));
  });
  byId("utilisation").replaceChildren(...rows, ...memories);
}

function showPath({ critical_path: path = [], cycles }) {
  byId("path").replaceChildren(...path.slice(0, 8).map((step) =>
    element("tr", {}, numberCell(percent(step.cycles / cycles)), numberCell(whole(step.cycles)),
      element("td", {}, step.line ? `${step.name} (${step.pipe})` : step.name), element("td", {}, link(step)))));
}

function showRoofline(launch) {
  const svg = byId("roofline");
  const shape = (tag, attributes, text = "") => {
    const node = svg.appendChild(document.createElementNS(svg.namespaceURI, tag));
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    node.textContent = text;
  };
  svg.replaceChildren();
  const { chip } = data;
  const giga = chip.clock_mhz / 1000;
  const units = [["M", "cube", chip.cube_operations_per_cycle], ["V", "vector", chip.vector_operations_per_cycle]]
    .filter(([, , peak]) => peak > 0)
    .map(([pipe, name, idlePeak]) => {
      const { types, operations, peak } = useOf(launch).arithmetic[pipe] ?? { types: ["half"], operations: 0, peak: idlePeak };
      return { pipe, name: `${name}, ${types.slice(0, 2).join(" and ")}${types.length > 2 ? " and more" : ""}`, peak: peak * giga, operations };
    });
  const points = units.filter((unit) => unit.operations > 0 && launch.l2.bytes > 0).map((unit) =>
    ({ ...unit, intensity: unit.operations / launch.l2.bytes, rate: (unit.operations / launch.cycles) * giga }));
  const decades = (values) => [Math.floor(Math.log10(Math.min(...values))), Math.ceil(Math.log10(Math.max(...values)))];
  const highest = Math.max(...units.map((unit) => unit.peak));
  const [left, right] = decades([0.1, 1000, ...points.map((point) => point.intensity)]);
  const [bottom, top] = decades([highest / 1000, highest * 1.5, ...points.map((point) => point.rate)]);
  const x = (intensity) => 48 + (360 * (Math.log10(intensity) - left)) / (right - left);
  const y = (rate) => 196 - (188 * (Math.log10(rate) - bottom)) / (top - bottom);
  const line = (x1, y1, x2, y2, stroke) => shape("line", { x1, y1, x2, y2, stroke });
  for (let power = left; power <= right; power++) {
    line(x(10 ** power), 8, x(10 ** power), 196, "#e6e9ee");
    shape("text", { x: x(10 ** power), y: 209, "text-anchor": "middle" }, Number(`1e${power}`));
  }
  for (let power = bottom; power <= top; power++) {
    line(48, y(10 ** power), 408, y(10 ** power), "#e6e9ee");
    const prefix = Math.max(0, Math.min(6, Math.floor(power / 3) + 3));
    shape("text", { x: 44, y: y(10 ** power) + 4, "text-anchor": "end" }, Number(`1e${power + 9 - 3 * prefix}`) + " kMGTPE"[prefix]);
  }
  shape("text", { x: 228, y: 226, "text-anchor": "middle", fill: "#5d6979" }, "operations per second, against operations per byte of GM");
  for (const [name, bytes] of [["L2", chip.l2_bytes_per_cycle * giga], ["HBM", chip.hbm_bytes_per_cycle * giga]]) {
    const start = Math.max(10 ** left, 10 ** bottom / bytes);
    const end = Math.min(10 ** right, highest / bytes);
    line(x(start), y(start * bytes), x(end), y(end * bytes), "#41536b");
    const [at, above] = [end / 4, name === "L2"];
    shape("text", { x: x(at) + (above ? -6 : 6), y: y(at * bytes) + (above ? 0 : 8), "text-anchor": above ? "end" : "start" }, name);
  }
  for (const { pipe, name, peak } of units) {
    line(Math.max(48, Math.min(408, x(peak / giga / chip.l2_bytes_per_cycle))), y(peak), 408, y(peak), PIPE_COLOURS[pipe]);
    shape("text", { x: 406, y: y(peak) - 4, "text-anchor": "end", fill: PIPE_COLOURS[pipe] }, name);
  }
  for (const { pipe, intensity, rate } of points) {
    shape("circle", { cx: x(intensity), cy: y(rate), r: 5, fill: PIPE_COLOURS[pipe] });
    shape("text", { x: x(intensity) + 8, y: y(rate) + 12, fill: PIPE_COLOURS[pipe] }, rate < 1000 ? `${Number(rate.toPrecision(3))} G` : `${Number((rate / 1000).toPrecision(3))} T`);
  }
}

function showMemories(launch) {
  byId("memories").replaceChildren(...useOf(launch).memories.map(mapOf));
}

// What is known of each source line, by file and line number.
function annotate({ lines = [], critical_path: path = [], advice = [], pipes, cycles }, { memories }) {
  const files = new Map();
  const at = ({ file, line }) => {
    if (!files.has(file)) files.set(file, new Map());
    if (!files.get(file).has(line)) files.get(file).set(line, { critical: 0, busy: 0, stalled: 0, pipes: [], notes: [] });
    return files.get(file).get(line);
  };
  for (const line of lines) {
    at(line).busy += line.busy_cycles / pipes[line.pipe].cores;
    if (line.instructions === 0) continue; // a full queue is the fault of the lines before it
    at(line).stalled += line.stalled_cycles / pipes[line.pipe].cores;
    at(line).pipes.push(line.pipe);
  }
  for (const step of path) at(step).critical += step.cycles / cycles;
  for (const buffer of memories.flatMap((memory) => memory.buffers)) at(buffer);
  for (const item of advice) at(item).notes.push(["note", item.message]);
  for (const fault of faults) for (const part of [fault, ...fault.related]) at(part).notes.push(["note fault", part.message]);
  return files;
}

function showSource(launch) {
  const CONTEXT = 6;
  sourceRows.clear();
  byId("files").replaceChildren();
  for (const [file, marks] of annotate(launch, useOf(launch))) {
    const text = sources.get(file) ?? [];
    const numbers = new Set();
    for (const line of marks.keys()) {
      for (let near = line - CONTEXT; line > 0 && near <= line + CONTEXT; near++) {
        if (near === line || (near >= 1 && near <= text.length)) numbers.add(near);
      }
    }
    if (numbers.size === 0) continue;
    const table = element("table", {}, element("tr", {}, ...["critical", "busy", "stalled", "pipes", "line"].map((name) => numberCell(name, "th"))));
    for (const line of [...numbers].sort((a, b) => a - b)) {
      const { critical = 0, busy = 0, stalled = 0, pipes = [], notes = [] } = marks.get(line) ?? {};
      const figures = [critical >= 0.005 ? percent(critical) : "", busy >= 0.5 ? whole(busy) : "", stalled >= 0.5 ? whole(stalled) : ""];
      const row = element("tr", {}, ...[...figures, pipes.join(" ")].map((figure) => numberCell(figure)),
        element("td", { className: "number line" }, line),
        element("td", { className: "code" }, text[line - 1] ?? "", ...notes.map(([className, note]) => element("div", { className }, "▲ " + note))));
      row.style.background = `rgba(234, 150, 40, ${Math.min(0.5, critical)})`;
      if (line > 1 && !numbers.has(line - 1)) row.style.borderTop = "1px dashed #c9d0da";
      sourceRows.set(keyOf({ file, line }), table.appendChild(row));
    }
    byId("files").append(element("h3", {}, file), table);
  }
  if (sourceRows.size === 0) byId("files").append("The report keeps no source lines for this launch.");
}

const timeline = new Timeline(byId("timeline"), data.timeline, data.chip.clock_mhz, { hover: showTip, choose: reveal });

function fit() {
  const { begin_cycle: begin, cycles } = launches[byId("launch").selectedIndex];
  const [from, to] = [Math.max(begin, data.timeline.begin), Math.min(begin + cycles, data.timeline.end ?? Infinity)];
  if (from < to) timeline.show(from, to);
  else timeline.show(begin, begin + cycles);
}

function showLaunch() {
  const launch = launches[byId("launch").selectedIndex];
  for (const show of [showFacts, showAdvice, showUtilisation, showPath, showRoofline, showMemories, showSource]) show(launch);
  fit();
  timeline.draw();
}

byId("faults").hidden = faults.length === 0;
for (const fault of faults) byId("faults").append(link(fault), element("pre", {}, fault.text));
const legend = [["busy, in the pipe's colour", PIPE_COLOURS.MTE2], ...["bank_conflict", "memory", "stalled"].map((state) => [phrase(state), STATE_COLOURS[state]])];
byId("legend").append(...legend.map(([name, colour]) => element("span", {}, coloured("i", colour), name)));
if (data.timeline.cut_at !== undefined) {
  byId("legend").append(element("b", {}, `The page is full from cycle ${whole(data.timeline.cut_at)} on; use --trace-cores or --trace-window.`));
}
launches.forEach((launch, index) => byId("launch").append(element("option", {}, `${index}: ${launch.kernel}, ${launch.time_us.toFixed(2)} µs`)));
byId("launch").hidden = launches.length < 2;
byId("launch").onchange = showLaunch;
byId("fit").onclick = fit;
byId("zoom-in").onclick = () => timeline.zoom(0.5);
byId("zoom-out").onclick = () => timeline.zoom(2);
if (launches.length > 0) {
  // The launch that was stopped, else the longest.
  const weight = (launch) => (launch.complete ? launch.cycles : Infinity);
  byId("launch").selectedIndex = launches.reduce((best, launch, index) => (weight(launch) > weight(launches[best]) ? index : best), 0);
  showLaunch();
} else {
  byId("title").textContent = `No kernel was launched on ${platform}`;
  for (const part of document.querySelectorAll(".measured, #source")) part.hidden = true;
}
