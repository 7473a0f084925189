// A map of each local memory: the buffers that the launch sets aside, and under them the bytes that it touches.

const BUFFER_COLOURS = ["#2f74d0", "#2f9e62", "#c2569b", "#e0a020", "#7a55c7", "#1b9aaa", "#8c6d46", "#d9412f"];
const BUFFER_ROWS = 6;
const hex = (address) => "0x" + address.toString(16);
const sizeText = (bytes) => (bytes < 1024 ? `${bytes} B` : `${Number((bytes / 1024).toFixed(1))} KiB`);

// Buffers that share bytes, as those of different cores or phases may, go into different rows.
function inRows(buffers) {
  const rows = [[]];
  for (const buffer of buffers) {
    const fits = (row) => row.length === 0 || row.at(-1).address + row.at(-1).bytes <= buffer.address;
    if (!rows.some(fits) && rows.length < BUFFER_ROWS) rows.push([]);
    (rows.find(fits) ?? rows.at(-1)).push(buffer);
  }
  return rows;
}

function mapOf(memory) {
  const end = Math.max(memory.touched_end, ...memory.buffers.map((buffer) => buffer.address + buffer.bytes));
  const scale = Math.max(end, memory.bytes); // a launch that was stopped may have asked for too much
  const stretch = (address, bytes, colour, properties) => {
    const node = coloured("div", colour, properties);
    Object.assign(node.style, { left: (100 * address) / scale + "%", width: (100 * bytes) / scale + "%" });
    return node;
  };
  const lines = new Map();
  for (const buffer of memory.buffers) lines.set(keyOf(buffer), [...(lines.get(keyOf(buffer)) ?? []), buffer]);
  const colourOf = (buffer) => BUFFER_COLOURS[[...lines.keys()].indexOf(keyOf(buffer)) % BUFFER_COLOURS.length];
  const textOf = (buffer) => sources.get(buffer.file)?.[buffer.line - 1]?.trim() ?? "";
  const limits = [
    [memory.bytes - memory.reserved_bytes, memory.reserved_bytes, "#c9d0da", "the reserve"],
    [memory.bytes, scale - memory.bytes, STATE_COLOURS.stalled, "beyond the end"],
  ].filter(([, bytes]) => bytes > 0);
  const rows = inRows(memory.buffers).map((row) => element("div", { className: "buffers" },
    ...limits.map(([address, bytes, colour, name]) => stretch(address, bytes, colour, { title: `${name}, ${sizeText(bytes)}` })),
    ...row.map((buffer) => stretch(buffer.address, buffer.bytes, colourOf(buffer), {
      className: "buffer",
      title: `${hex(buffer.address)}..${hex(buffer.address + buffer.bytes - 1)}, ${sizeText(buffer.bytes)}\n${placeOf(buffer)}  ${textOf(buffer)}`,
      onclick: () => reveal(buffer),
    }))));
  const cell = memory.bytes / memory.touched.length;
  const touched = element("div", { className: "touched", title: "read or written" },
    ...[...memory.touched.matchAll(/1+/g)].map((run) => stretch(run.index * cell, run[0].length * cell, "#41536b")));
  const legend = [...lines.values()].map((buffers) => {
    const [first] = buffers;
    const sizes = buffers.every((buffer) => buffer.bytes === first.bytes) ? ` × ${sizeText(first.bytes)}` : " buffers";
    return element("span", { title: textOf(first) }, coloured("i", colourOf(first)), link(first), ` ${buffers.length}${sizes}`);
  });
  if (memory.has_more_buffers) legend.push(element("b", {}, `Only the first ${memory.buffers.length} buffers are shown.`));
  return element("div", { className: "memory" }, element("b", {}, memory.name),
    element("div", {}, ...rows, touched, element("div", { className: "legend" }, ...legend)),
    element("span", { className: "number" }, `${end > 0 ? sizeText(end) : "none"} of ${sizeText(memory.bytes)}`));
}
