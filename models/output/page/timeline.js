// The zoomable timeline. A frame costs a binary search per pixel of each visible lane, however long the run is.

const PIPE_COLOURS = {
  S: "#7d8ba1", V: "#2f9e62", M: "#7a55c7", MTE1: "#1b9aaa", MTE2: "#2f74d0", MTE3: "#c2569b", FIX: "#8c6d46",
};
const STATE_COLOURS = { bank_conflict: "#d9412f", memory: "#eab040", stalled: "#f3d9d4", starved: "#e6e9ee", idle: "#f6f7f9" };

// "flag_MTE2" reads "waits for MTE2".
const phrase = (state) => state.replace("flag_", "waits for ").replace("_", " ");

class Lane {
  constructor(packed, labels) {
    Object.assign(this, { core: packed.core, pipe: packed.pipe, count: packed.spans, packed: packed.bytes, labels });
  }

  // Lanes are unpacked when they first come into view.
  unpack() {
    if (this.packed === null) return;
    const bytes = atob(this.packed);
    this.packed = null;
    let at = 0;
    const next = () => {
      let value = 0;
      for (let scale = 1; ; scale *= 128) {
        const byte = bytes.charCodeAt(at++);
        value += (byte & 127) * scale;
        if (byte < 128) return value;
      }
    };
    const count = this.count;
    this.begin = new Float64Array(count);
    this.end = new Float64Array(count);
    this.label = new Uint32Array(count);
    // Running totals of work, bank conflicts, memory and stalls: four numbers before each span, and after the last.
    const totals = (this.totals = new Float64Array(4 * count + 4));
    for (let i = 0, time = 0; i < count; i++) {
      this.begin[i] = time += next();
      const cycles = next();
      this.end[i] = time += cycles;
      const works = this.labels[(this.label[i] = next())].state === "work";
      const bank = next();
      const memory = next();
      totals[4 * i + 4] = totals[4 * i] + (works ? cycles - bank - memory : 0);
      totals[4 * i + 5] = totals[4 * i + 1] + bank;
      totals[4 * i + 6] = totals[4 * i + 2] + memory;
      totals[4 * i + 7] = totals[4 * i + 3] + (works ? 0 : cycles);
    }
  }

  // The first span that ends after `time`.
  find(time, low = 0) {
    for (let high = this.count; low < high; ) {
      const middle = (low + high) >>> 1;
      if (this.end[middle] > time) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  part(span, kind) {
    return this.totals[4 * span + 4 + kind] - this.totals[4 * span + kind];
  }

  // Fills `sums` with the four totals up to `time`, which lies in or before `span`.
  totalsAt(time, span, sums) {
    let rest = span < this.count ? Math.max(0, time - this.begin[span]) : 0;
    for (let kind = 0; kind < 4; kind++) {
      const part = rest > 0 ? Math.min(rest, this.part(span, kind)) : 0;
      sums[kind] = this.totals[4 * span + kind] + part;
      rest -= part;
    }
  }
}

class Timeline {
  static GUTTER = 150;
  static AXIS = 22;
  static ROW = 19;

  // `hover` and `choose` get a description of the span under the pointer, or null.
  constructor(canvas, packed, clockMhz, { hover, choose }) {
    Object.assign(this, { canvas, clockMhz, scroller: canvas.parentElement, labels: packed.labels, from: 0, to: 1 });
    this.lanes = packed.lanes.map((lane) => new Lane(lane, packed.labels));
    const height = Timeline.AXIS + Timeline.ROW * this.lanes.length;
    this.scroller.style.height = Math.min(height + 2, Timeline.AXIS + 14 * Timeline.ROW) + "px";
    new ResizeObserver(() => requestAnimationFrame(() => this.resize(height))).observe(this.scroller);
    this.resize(height);
    this.scroller.addEventListener("scroll", () => this.request());
    this.listen(hover, choose);
  }

  resize(height) {
    this.width = this.scroller.clientWidth;
    this.height = this.scroller.clientHeight;
    this.canvas.width = this.width * devicePixelRatio;
    this.canvas.height = this.height * devicePixelRatio;
    Object.assign(this.canvas.style, { width: this.width + "px", height: this.height + "px" });
    this.canvas.nextElementSibling.style.height = Math.max(0, height - this.height) + "px";
    this.draw();
  }

  listen(hover, choose) {
    const canvas = this.canvas;
    let press = null;
    canvas.addEventListener("wheel", (event) => {
      if (event.ctrlKey || event.metaKey) this.zoom(Math.exp(Math.max(-60, Math.min(60, event.deltaY)) / 150), event.offsetX);
      else if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) this.pan(event.deltaX || event.deltaY);
      else return;
      event.preventDefault();
    }, { passive: false });
    canvas.addEventListener("pointerdown", (event) => (press = { start: event.clientX, last: event.clientX }));
    addEventListener("pointermove", (event) => {
      if (press) {
        this.pan(press.last - event.clientX);
        press.last = event.clientX;
      }
      hover(event.target === canvas && !press ? this.spanAt(event.offsetX, event.offsetY) : null, event);
    });
    addEventListener("pointerup", (event) => {
      if (press && Math.abs(press.start - event.clientX) < 3) choose(this.spanAt(event.offsetX, event.offsetY));
      press = null;
    });
    addEventListener("keydown", (event) => {
      const action = { w: () => this.zoom(0.7), s: () => this.zoom(1 / 0.7), a: () => this.pan(-80), d: () => this.pan(80) };
      if (!event.ctrlKey && !event.metaKey && !event.altKey) action[event.key]?.();
    });
  }

  get cyclesPerPixel() {
    return (this.to - this.from) / Math.max(1, this.width - Timeline.GUTTER);
  }

  show(from, to) {
    const length = Math.max(10, Math.min(to - from, 1e13));
    this.from = Math.max(0, from);
    this.to = this.from + length;
    this.request();
  }

  zoom(factor, x = (this.width + Timeline.GUTTER) / 2) {
    const pivot = this.from + Math.max(0, x - Timeline.GUTTER) * this.cyclesPerPixel;
    if ((this.to - this.from) * factor >= 10) this.show(pivot - (pivot - this.from) * factor, pivot + (this.to - pivot) * factor);
  }

  pan(pixels) {
    const cycles = pixels * this.cyclesPerPixel;
    this.show(this.from + cycles, this.to + cycles);
  }

  spanAt(x, y) {
    const lane = this.lanes[Math.floor((y - Timeline.AXIS + this.scroller.scrollTop) / Timeline.ROW)];
    if (!lane || x < Timeline.GUTTER || y < Timeline.AXIS) return null;
    lane.unpack();
    const time = this.from + (x - Timeline.GUTTER) * this.cyclesPerPixel;
    const span = lane.find(time);
    if (span === lane.count || lane.begin[span] > time + this.cyclesPerPixel) return null;
    const [begin, end] = [lane.begin[span], lane.end[span]];
    return { ...this.labels[lane.label[span]], core: lane.core, pipe: lane.pipe, begin, end, bank: lane.part(span, 1), memory: lane.part(span, 2) };
  }

  static nameOf(label) {
    return label.state === "work" ? label.name || "scalar code" : phrase(label.state);
  }

  request() {
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      this.draw();
    });
  }

  draw() {
    const { GUTTER, AXIS, ROW } = Timeline;
    const pen = this.canvas.getContext("2d");
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, this.width, this.height);
    pen.font = "11px system-ui, sans-serif";
    pen.textBaseline = "middle";
    const scrolled = this.scroller.scrollTop;
    for (let row = Math.floor(scrolled / ROW); row < this.lanes.length && row * ROW < scrolled + this.height; row++) {
      const lane = this.lanes[row];
      const y = AXIS + row * ROW - scrolled;
      lane.unpack();
      const [first, last] = [lane.find(this.from), lane.find(this.to)];
      const colours = [PIPE_COLOURS[lane.pipe], STATE_COLOURS.bank_conflict, STATE_COLOURS.memory, STATE_COLOURS.stalled];
      if (last - first < (this.width - GUTTER) / 4) this.drawSpans(pen, lane, first, last, y + 2, colours);
      else this.drawShares(pen, lane, first, y + 2, colours);
      pen.fillStyle = "#1d2530";
      pen.fillText(lane.pipe, GUTTER - 40, y + ROW / 2 + 1);
      if (this.lanes[row - 1]?.core !== lane.core) {
        pen.fillText(lane.core, 0, y + ROW / 2 + 1);
        pen.fillStyle = "#c9d0da";
        pen.fillRect(0, y, this.width, 1);
      }
    }
    this.drawAxis(pen);
  }

  drawSpans(pen, lane, first, last, y, colours) {
    const height = Timeline.ROW - 3;
    const scale = 1 / this.cyclesPerPixel;
    const xOf = (time) => Timeline.GUTTER + Math.max(0, Math.min(this.width, (time - this.from) * scale));
    for (let span = first; span <= last && span < lane.count; span++) {
      const [left, right] = [xOf(lane.begin[span]), xOf(lane.end[span])];
      for (let kind = 0, time = lane.begin[span]; kind < 4; kind++) {
        const x = xOf(time);
        time += lane.part(span, kind);
        if (xOf(time) > x) {
          pen.fillStyle = colours[kind];
          pen.fillRect(x, y, xOf(time) - x, height);
        }
      }
      if (right - left > 4) pen.clearRect(right - 1, y, 1, height);
      const label = this.labels[lane.label[span]];
      const name = Timeline.nameOf(label);
      if (right - left > 6 * name.length + 6) {
        const onWork = xOf(lane.begin[span] + lane.part(span, 0)) - left > 3 * name.length;
        pen.fillStyle = onWork ? "#fff" : "#4a3530";
        pen.fillText(name, left + 3, y + height / 2 + 1);
      }
    }
  }

  // With many spans to a pixel, each column shows the share of its time that each kind takes.
  drawShares(pen, lane, span, y, colours) {
    const height = Timeline.ROW - 3;
    const step = this.cyclesPerPixel;
    const columns = Math.max(1, this.width - Timeline.GUTTER);
    // Thousands of thin rectangles would be slow, so the lane is drawn as pixels.
    if (this.strip?.width !== columns) {
      this.strip = Object.assign(document.createElement("canvas"), { width: columns, height });
      this.image = new ImageData(columns, height);
    }
    const pixels = new Uint32Array(this.image.data.buffer).fill(0);
    const bytesOf = (colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16)).concat(255);
    const inks = new Uint32Array(Uint8Array.from(colours.flatMap(bytesOf)).buffer);
    const [before, after] = [new Float64Array(4), new Float64Array(4)];
    lane.totalsAt(this.from, span, before);
    for (let x = 0; x < columns; x++) {
      const time = this.from + (x + 1) * step;
      lane.totalsAt(time, (span = lane.find(time, span)), after);
      for (let kind = 0, share = 0, row = 0; kind < 4; kind++) {
        share += (after[kind] - before[kind]) / step;
        before[kind] = after[kind];
        for (; row < height && row + 0.5 < share * height; row++) pixels[(height - 1 - row) * columns + x] = inks[kind];
      }
    }
    this.strip.getContext("2d").putImageData(this.image, 0, 0);
    pen.drawImage(this.strip, Timeline.GUTTER, y);
  }

  drawAxis(pen) {
    pen.clearRect(0, 0, this.width, Timeline.AXIS);
    const perPixel = this.cyclesPerPixel / this.clockMhz;
    const power = 10 ** Math.floor(Math.log10(perPixel * 90));
    const step = power * [1, 2, 5, 10].find((multiple) => power * multiple >= perPixel * 90);
    const digits = Math.max(0, -Math.floor(Math.log10(step)));
    const from = this.from / this.clockMhz;
    pen.fillStyle = "#5d6979";
    for (let tick = Math.ceil(from / step); tick * step < this.to / this.clockMhz; tick++) {
      const x = Timeline.GUTTER + (tick * step - from) / perPixel;
      pen.fillRect(Math.round(x), 6, 1, Timeline.AXIS - 6);
      pen.fillText((tick * step).toFixed(digits) + " µs", x + 4, 11);
    }
  }
}
