// Turns each table's JSON (see page.c) into rows that sort, filter and come a page at a time.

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

function drawCell(line, column, row) {
  const cell = add(line, "td", column.type, cellText(column, row));
  if (!column.low || column.low[row] === null) return;
  add(cell, "small", "", ` ${say(column, column.low[row])} to ${say(column, column.high[row])}`);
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

const fold = (text) => text.normalize("NFC").toLowerCase();

class Table {
  constructor(box) {
    this.name = box.dataset.name;
    this.columns = JSON.parse(box.querySelector("script").textContent);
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
    add(heading, "button", "", column.heading).addEventListener("click", () => {
      const rising = heading.getAttribute("aria-sort") !== "ascending";
      for (const other of this.headings.children) other.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", rising ? "ascending" : "descending");
      this.sorted = this.all.slice().sort(comparison(column, rising ? 1 : -1));
      this.filter();
    });
  }

  // A row stays if every word is somewhere in its text.
  filter() {
    const words = fold(this.search.value).split(/\s+/).filter(Boolean);
    if (words.length && !this.texts) {
      const columns = this.columns.filter(isText);
      this.texts = this.all.map((row) => fold(columns.map((c) => cellText(c, row)).join(" ")));
    }
    this.rows = this.sorted.filter((row) => words.every((word) => this.texts[row].includes(word)));
    this.show(0);
  }

  show(first) {
    const count = this.rows.length, end = Math.min(first + ROWS_IN_PAGE, count);
    if (first < 0 || (first > 0 && first >= count)) return;
    this.first = first;
    this.body.replaceChildren();
    for (const row of this.rows.slice(first, end)) {
      const line = add(this.body, "tr");
      for (const column of this.columns) drawCell(line, column, row);
    }
    this.status.textContent = count
      ? `${whole.format(first + 1)}–${whole.format(end)} of ${whole.format(count)}`
      : `No ${this.name} match`;
    // A button that was really disabled would drop the keyboard's focus.
    this.back.setAttribute("aria-disabled", first === 0);
    this.next.setAttribute("aria-disabled", end === count);
  }
}

onStart(() => {
  for (const box of document.querySelectorAll(".table")) new Table(box);
});
