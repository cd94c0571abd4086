// Turns each table's JSON (see page.c) into rows that sort, filter and come a page at a time.
// A table is built when it is about to come into view.

const ROWS_IN_PAGE = 15;

const SAY = {
  flag: (flag) => (flag ? "yes" : "no"),
  count: (count) => whole.format(count),
  real: (x) => (Math.abs(x) < 99.95 ? String(Number(x.toPrecision(3))) : whole.format(x)),
  share: sayShare,
};

const say = (column, value) => (value === null ? "–" : (SAY[column.type] ?? String)(value));
const isText = (column) => ["text", "scene", "prose", "place"].includes(column.type);

function cellText(column, row) {
  const text = say(column, column.values[row]);
  return column.lines?.[row] ? `${text}:${column.lines[row]}` : text;
}

function intervalText(column, row) {
  if (!column.low || column.low[row] === null) return "";
  // An open end comes as a word.
  const sayEnd = (end) => (typeof end === "string" ? end : say(column, end));
  return ` ${sayEnd(column.low[row])} to ${sayEnd(column.high[row])}`;
}

function drawCell(line, column, row) {
  const cell = add(line, "td", column.type), value = column.values[row];
  cell.dataset.role = column.role;
  cell.dataset.heading = column.heading;
  if (value === null || value === "") cell.dataset.missing = "";
  if (value && column.type === "scene") addSceneLink(cell, value);
  else if (value && column.type === "place") addPlaceLink(cell, value, column.lines[row]);
  else if (value && column.type === "text") addWithMentions(cell, value);
  else cell.textContent = cellText(column, row);
  const interval = intervalText(column, row);
  if (!interval) return;
  add(cell, "small", "", interval);
  if (column.type !== "share") return;
  add(add(cell, "span", "bar"), "span").style.width = `${100 * column.values[row]}%`;
}

function firstNumber(words) {
  const number = parseFloat(words.replace(/[,<>]/g, ""));
  return Number.isNaN(number) ? null : number;
}

// Missing numbers come last in either direction, and ties keep the first order.
function comparison(column, direction) {
  const { lines } = column;
  const values = column.type === "figure" ? column.values.map(firstNumber) : column.values;
  return (a, b) => {
    const x = values[a], y = values[b];
    if (x === null || y === null) return (x === null) - (y === null);
    if (x === y) return lines ? direction * (lines[a] - lines[b]) : 0;
    return direction * (isText(column) ? alphabet.compare(x, y) : x - y);
  };
}

// Leaves out what a reader would not think of typing as it was written.
const fold = (text) =>
  text
    .replace(/[‘’‚‛ʼ′`´‹›]/g, "'")
    .replace(/[“”„‟″«»]/g, '"')
    .replace(/[‐‑–—−]/g, "-")
    .replace(/(?<=\d),(?=\d{3})/g, "")
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC")
    .toLowerCase();

// What each column is to its row, for a narrow window: its "name", its "main" figure, the scene that
// it is "within", or a "detail".
function columnRoles(columns) {
  const isFigure = (column, i) => i > 0 && !isText(column);
  const main = columns.find((column, i) => i > 0 && column.low) ?? columns.find(isFigure);
  const before = main ? columns.slice(0, columns.indexOf(main)) : columns;
  const name = before.findLast((column) => ["prose", "scene"].includes(column.type)) ?? columns[0];
  return columns.map((column, i) => {
    if (column === name || column === main) return column === name ? "name" : "main";
    return i < columns.indexOf(name) ? "within" : "detail";
  });
}

class Table {
  constructor(box) {
    this.box = box;
    this.name = box.dataset.name;
    this.columns = JSON.parse(box.querySelector("script").textContent);
    columnRoles(this.columns).forEach((role, i) => (this.columns[i].role = role));
    this.all = this.columns[0].values.map((_, row) => row);
    this.sorted = this.all;
    this.addTools(add(box, "div", "tools"));
    const frame = add(box, "div", "frame");
    frame.tabIndex = 0;
    frame.setAttribute("role", "region");
    frame.setAttribute("aria-label", `Table of ${this.name}`);
    const table = add(frame, "table");
    this.headings = add(add(table, "thead"), "tr");
    for (const column of this.columns) this.addHeading(column);
    this.body = add(table, "tbody");
    this.filter();
    onPrinting(() => this.showAll());
  }

  addTools(tools) {
    this.search = add(tools, "input");
    this.search.type = "search";
    this.search.placeholder = `Filter ${this.name}`;
    this.search.setAttribute("aria-label", this.search.placeholder);
    this.search.addEventListener("input", () => this.filter());
    this.status = add(tools, "span");
    this.status.setAttribute("role", "status");
    this.back = add(tools, "button", "", "Previous");
    this.next = add(tools, "button", "", "Next");
    this.back.addEventListener("click", () => this.show(this.first - ROWS_IN_PAGE));
    this.next.addEventListener("click", () => this.show(this.first + ROWS_IN_PAGE));
    this.back.hidden = this.next.hidden = this.all.length <= ROWS_IN_PAGE;
  }

  addHeading(column) {
    const heading = add(this.headings, "th", column.type);
    heading.scope = "col";
    heading.dataset.role = column.role;
    heading.dataset.heading = column.heading;
    add(heading, "button", "", column.heading).addEventListener("click", () => {
      const rising = heading.getAttribute("aria-sort") !== "ascending";
      for (const other of this.headings.children) other.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", rising ? "ascending" : "descending");
      this.sorted = this.all.slice().sort(comparison(column, rising ? 1 : -1));
      this.filter();
    });
  }

  // A row stays if every word is somewhere in its text or figures.
  filter() {
    const words = fold(this.search.value).split(/\s+/).filter(Boolean);
    if (words.length && !this.texts) {
      const rowText = (row) => this.columns.map((c) => cellText(c, row) + intervalText(c, row)).join(" ");
      this.texts = this.all.map((row) => fold(rowText(row)));
    }
    this.rows = this.sorted.filter((row) => words.every((word) => this.texts[row].includes(word)));
    this.show(0);
  }

  draw(rows) {
    const lines = new DocumentFragment();
    for (const row of rows) {
      const line = add(lines, "tr");
      for (const column of this.columns) drawCell(line, column, row);
    }
    this.body.replaceChildren(lines);
  }

  // For paper, which has no filter box to say why rows are missing. It returns the way back.
  showAll() {
    if (!isOnShow(this.box)) return undefined;
    const wanted = this.search.value.trim(), all = `${whole.format(this.all.length)} in all`;
    this.draw(this.rows);
    this.status.textContent = wanted ? `${whole.format(this.rows.length)} with “${wanted}”, of ${all}` : all;
    return () => this.show(this.first);
  }

  show(first) {
    const count = this.rows.length, end = Math.min(first + ROWS_IN_PAGE, count);
    if (first < 0 || (first > 0 && first >= count)) return;
    this.first = first;
    this.draw(this.rows.slice(first, end));
    this.status.textContent = count
      ? `${whole.format(first + 1)}–${whole.format(end)} of ${whole.format(count)}`
      : `No ${this.name} match`;
    // A button that was really disabled would drop the keyboard's focus.
    this.back.setAttribute("aria-disabled", first === 0);
    this.next.setAttribute("aria-disabled", end === count);
  }
}

onStart(() => {
  for (const box of document.querySelectorAll(".table:has(> script)")) {
    // Until it is built, the box takes the keyboard's focus, so that Tab does not pass it by.
    box.tabIndex = 0;
    box.addEventListener("focus", () => drawAwaited(box));
    onComingIntoView(box, () => {
      const table = new Table(box);
      if (document.activeElement === box) table.search.focus();
      box.removeAttribute("tabindex");
    });
  }
});
