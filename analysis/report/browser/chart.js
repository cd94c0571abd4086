// Lays a reading over each of gnuplot's charts (see chart.c): a line at one point in time, and the
// figures there. The pointer, the arrow keys and two buttons move it, in neighbouring charts too.

class Chart {
  constructor(figure, neighbours) {
    Object.assign(this, JSON.parse(figure.querySelector("script").textContent));
    this.neighbours = neighbours;
    const image = figure.querySelector("img");
    add(figure, "figcaption", "", image.alt);
    const plot = add(figure, "div", "chart-plot");
    plot.append(image);
    this.addSlider(plot, image.alt);
    const reading = add(figure, "div", "chart-reading");
    const steps = add(reading, "div", "chart-steps");
    this.addButton(steps, "‹", "Earlier", -1);
    this.when = add(steps, "b");
    this.addButton(steps, "›", "Later", 1);
    this.figures = this.labels.map((label) => {
      const row = add(reading, "div", "chart-figure");
      add(row, "span", "", label);
      return add(row, "output");
    });
    // The slider's own value is read aloud, once for all the figures.
    for (const output of this.figures) output.setAttribute("aria-live", "off");
    this.show(Math.floor(this.points.length / 2));
  }

  addSlider(plot, title) {
    const slider = (this.slider = add(plot, "div", "chart-area"));
    for (const [side, share] of Object.entries(this.area)) slider.style[side] = `${100 * share}%`;
    this.line = add(slider, "div", "chart-line");
    slider.tabIndex = 0;
    slider.setAttribute("role", "slider");
    slider.setAttribute("aria-label", title);
    slider.setAttribute("aria-valuemin", this.points[0][0]);
    slider.setAttribute("aria-valuemax", this.points.at(-1)[0]);
    slider.addEventListener("keydown", (event) => this.press(event));
    // The margins count too, so that the first and last points are easy to hit.
    for (const kind of ["pointerdown", "pointermove"])
      plot.addEventListener(kind, ({ clientX }) => {
        const { left, width } = slider.getBoundingClientRect(), [from, to] = this.span;
        this.move(this.nearest(from + ((clientX - left) / width) * (to - from)));
      });
  }

  // The keyboard has the slider, so Tab passes these by.
  addButton(parent, text, label, step) {
    const button = add(parent, "button", "", text);
    button.tabIndex = -1;
    button.setAttribute("aria-label", label);
    button.addEventListener("click", () => this.move(this.index + step));
  }

  press(event) {
    const all = this.points.length;
    const steps = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };
    const step = { ...steps, PageDown: -10, PageUp: 10, Home: -all, End: all }[event.key];
    if (!step || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    this.move(this.index + step);
  }

  nearest(time) {
    const distance = (index) => Math.abs(this.points[index][0] - time);
    return this.points.reduce((best, _, i) => (distance(i) < distance(best) ? i : best), 0);
  }

  move(index) {
    const point = this.points[Math.max(0, Math.min(index, this.points.length - 1))];
    if (point === this.points[this.index]) return;
    for (const chart of this.neighbours) chart.show(chart.nearest(point[0]));
  }

  show(index) {
    const [time, when, ...figures] = this.points[index], [from, to] = this.span;
    this.index = index;
    this.line.style.left = `${(100 * (time - from)) / (to - from)}%`;
    this.when.textContent = when;
    figures.forEach((text, i) => (this.figures[i].textContent = text));
    const spoken = figures.map((text, i) => `${this.labels[i]} ${text}`);
    this.slider.setAttribute("aria-valuenow", time);
    this.slider.setAttribute("aria-valuetext", [when, ...spoken].join("; "));
  }
}

onStart(() => {
  for (const row of document.querySelectorAll(".charts")) {
    const charts = [];
    for (const figure of row.querySelectorAll(".chart")) charts.push(new Chart(figure, charts));
  }
});
