// The script as coverage tools show code: the list of files, and at #script=FILE:LINE one file with
// each line tinted by its odds. script_view.c gives the data. Lines are put in blocks, which the
// browser lays out only when they come into view.
{
  const LINES_IN_BLOCK = 50, FILES_UNFOLDED = 12, LONGEST_QUOTE = 80;
  const TEXTS = new Set(["passage", "response", "variant"]);
  const PROBLEMS = { fault: "Fault", limit: "Games cut off", mistake: "Likely mistake" };
  // The least share of games for each tint, with a sign that says the same without colour.
  const TINTS = [
    [0.5, "common", "●", "half of games or more"],
    [0.1, "often", "◐", "10% to 50%"],
    [0.01, "seldom", "◔", "1% to 10%"],
    [Number.MIN_VALUE, "rare", "○", "under 1%"],
    [0, "unread", "✕", "never read"],
  ];

  const script = () => pageData("script");
  const shareOf = (games) => games / script().games;
  const inGames = (games) => `in ${sayShare(shareOf(games))} of games`;
  const counted = (count, noun) => `${whole.format(count)} ${noun}${count === 1 ? "" : "s"}`;
  const isUnread = (mark) => TEXTS.has(mark.kind) && !mark.games;
  const sayRead = ({ read, lines }) =>
    `${whole.format(read)} of ${counted(lines, "line")} of text read (${sayShare(read / lines)})`;

  function addFile(list, file) {
    const row = add(list, "li");
    addLink(row, "script", `${file.name}:0`, file.name);
    if (file.lines) {
      add(row, "b", "", sayShare(file.read / file.lines));
      add(add(row, "span", "script-bar"), "span").style.width = `${(100 * file.read) / file.lines}%`;
    }
    const more = add(row, "span", "script-counts");
    if (file.lines) more.append(`${whole.format(file.read)} of ${counted(file.lines, "line")}${file.has_unread ? ", " : ""}`);
    if (file.has_unread)
      addLink(more, "script", `${file.name}:unread`,
        file.read < file.lines ? `${whole.format(file.lines - file.read)} unread` : "parts unread");
    if (file.problems) add(more, "strong", "", ` ⚠ ${counted(file.problems, "problem")}`);
  }

  function addFiles(parent, files, title) {
    if (!files.length) return;
    if (title) add((parent = add(parent, "details")), "summary", "", title);
    const list = add(parent, "ul");
    for (const file of files) addFile(list, file);
  }

  // The designer's files that hold text or problems, those with the most unread first.
  const filesInOrder = () =>
    script().files.filter((file) => !file.built_in && (file.lines || file.problems))
      .sort((a, b) => b.lines - b.read - (a.lines - a.read) || alphabet.compare(a.name, b.name));

  onStart(() => {
    const box = document.querySelector(".script-files");
    if (!box) return;
    const files = filesInOrder(), listed = new Set(files), rest = files.slice(FILES_UNFOLDED);
    const sum = (key) => files.reduce((total, file) => total + file[key], 0);
    const others = script().files.filter((file) => !listed.has(file) && (!file.built_in || file.lines));
    if (sum("lines")) add(box, "p", "", `${sayRead({ read: sum("read"), lines: sum("lines") })}.`);
    addFiles(box, files.slice(0, FILES_UNFOLDED));
    addFiles(box, rest, counted(rest.length, "more file"));
    addFiles(box, others, `${counted(others.length, "file")} with no text of your own to read`);
  });

  // A row has a `number` for its address, a `text`, the `marks` that start on it and the `texts`
  // that lie on it. What the stored script cannot show gets rows made of the marks' own words.
  function rowsOf({ text, marks }) {
    const lines = text === null ? [] : text.replace(/\n$/, "").split("\n");
    const newRow = (number, text, more) => ({ number, text, marks: [], texts: [], ...more });
    const rows = new Map(lines.map((line, i) => [i + 1, newRow(i + 1, line)]));
    const put = (row, mark) => {
      row.marks.push(mark);
      if (TEXTS.has(mark.kind)) row.texts.push(mark);
    };
    for (const mark of marks.filter((mark) => mark.line)) {
      if (!rows.has(mark.line)) rows.set(mark.line, newRow(mark.line, ""));
      const row = rows.get(mark.line);
      if (mark.line > lines.length && TEXTS.has(mark.kind)) row.text ||= mark.text ?? "";
      put(row, mark);
      for (let line = mark.line + 1; line <= mark.last; line++) rows.get(line).texts.push(mark);
    }
    const all = [...rows.values()].sort((a, b) => a.number - b.number);
    const order = (mark) => [mark.order?.[0] ?? -2, mark.kind === "scene" ? -1 : mark.order?.[1] ?? 0];
    const unplaced = marks.filter((mark) => !mark.line)
      .sort((a, b) => order(a)[0] - order(b)[0] || order(a)[1] - order(b)[1]);
    for (const mark of unplaced) {
      const words = mark.kind === "response" ? `* ${mark.text}` : TEXTS.has(mark.kind) ? mark.text : "";
      if (mark.kind !== "variant" || !all.length)
        all.push(newRow((all.at(-1)?.number ?? 0) + 1, words, { isUnplaced: true }));
      put(all.at(-1), mark);
    }
    return all;
  }

  function addNote(parent, className, lead, text) {
    const note = add(parent, "p", `script-note ${className}`);
    add(note, "b", "", lead);
    note.append(text ? ` ${text} ` : " ");
    return note;
  }

  // A reason that was given just above is not spelt out again.
  function addReason(parent, lead, mark, last) {
    const [text, file, line] = pageData("script-reasons")[mark.why] ?? [];
    const isRepeated = text && last.why === mark.why;
    const otherwise = mark.kind === "variant" ? "No game took this branch of the text." : "";
    const words = isRepeated ? "As above." : text ?? otherwise;
    // The cause's place becomes a link where the words name it, and otherwise follows them.
    const at = file ? words.indexOf(`${file}:${line}.`) : -1;
    const note = addNote(parent, "why", lead, at < 0 ? words : words.slice(0, at).trimEnd());
    if (file && at < 0) note.append("See ");
    if (file) addPlaceLink(note, file, line);
    if (at >= 0) note.append(words.slice(at + `${file}:${line}`.length));
    last.why = mark.why;
  }

  function addTextNotes(parent, row, mark, games, last) {
    // Words that come from elsewhere, as through a call, are quoted, since the odds are theirs.
    const isElsewhere = mark.text !== undefined && !row.text.includes(mark.text.slice(0, 8));
    const words = mark.text?.length > LONGEST_QUOTE ? `${mark.text.slice(0, LONGEST_QUOTE)}…` : mark.text;
    const quoted = row.texts.length > 1 || isElsewhere ? ` “${words}”` : "";
    if (mark.kind === "response" && mark.games) {
      const isNamed = isElsewhere || row.texts.filter((text) => text.kind === "response").length > 1;
      const taken = mark.taken ? `taken ${sayShare(mark.taken / mark.offers)} of the time` : "never taken";
      const offered = mark.games === games ? "" : `, offered ${inGames(mark.games)}`;
      add(parent, "span", `script-chip ${mark.taken ? "" : "untaken"}`,
        `${isNamed ? `“${words}” ` : ""}${taken}${offered}`);
    } else if (mark.games) {
      if (mark.games !== games || (isElsewhere && row.texts.length === 1))
        add(parent, "span", "script-chip part", `“${words}” ${sayShare(shareOf(mark.games))}`);
    } else if (games) {
      const lead = { response: "Never offered:", variant: "Unread variant:", passage: "Never read:" };
      addReason(parent, `${lead[mark.kind]}${quoted}`, mark, last);
    } else if (mark === row.texts[0]) {
      const lead = mark.kind === "response" ? "Never offered" : "Never read";
      addReason(parent, isElsewhere ? `${lead}:${quoted}` : `${lead}.`, mark, last);
    }
  }

  function addNotes(body, row, games, last) {
    const chips = add(body, "span", "script-chips");
    for (const mark of row.marks) {
      if (TEXTS.has(mark.kind)) {
        addTextNotes(mark.games ? chips : body, row, mark, games, last);
      } else if (mark.kind === "scene") {
        const chip = add(chips, "span", "script-chip scene");
        addSceneLink(chip, mark.text);
        chip.append(mark.games ? ` ${inGames(mark.games)}` : " in no game");
        last.why = undefined;
        if (mark.why !== undefined) addReason(body, "Never seen.", mark, last);
      } else if (mark.kind === "test") {
        add(chips, "span", "script-chip",
          mark.tries ? `test won ${sayShare(mark.won / mark.tries)} of the time` : "test never tried");
      } else {
        const often = mark.games ? ` in ${counted(mark.games, "game")} (${sayShare(shareOf(mark.games))})` : "";
        addNote(body, mark.kind, `⚠ ${PROBLEMS[mark.kind]}${often}:`, mark.text);
      }
    }
  }

  function addRow(block, name, row, last) {
    const games = row.texts.reduce((most, mark) => Math.max(most, mark.games), 0);
    const [, tint, sign] = row.texts.length ? TINTS.find(([least]) => shareOf(games) >= least) : [];
    const line = (row.element = add(block, "div", `script-line ${tint ?? ""}`));
    line.dataset.line = row.number;
    if (row.marks.some((mark) => mark.kind === "scene")) line.classList.add("heading");
    const number = addLink(line, "script", `${name}:${row.number}`, row.isUnplaced ? "·" : row.number);
    number.tabIndex = -1;
    const starts = row.marks.some((mark) => TEXTS.has(mark.kind));
    const figure = !starts ? "⋮" : games ? sayShare(shareOf(games)) : "never";
    add(line, "span", "script-odds", tint ? `${figure} ${sign}` : "");
    const body = add(line, "div");
    add(body, "span", "script-text", row.text);
    if (games) last.why = undefined;
    if (row.marks.length) addNotes(body, row, games, last);
  }

  function addLegend(parent) {
    const legend = add(parent, "p", "script-legend", "Read, or offered, in: ");
    for (const [, tint, sign, words] of TINTS) add(legend, "span", tint, `${sign} ${words}`);
  }

  // Stepping goes round all the files that have something unread.
  function addSteps(parent, file, rows) {
    const stops = rows.filter((row) => row.marks.some(isUnread));
    const round = filesInOrder().filter((other) => other.has_unread || other === file);
    const bar = add(parent, "div", "script-steps");
    let current = null, status = null;
    const show = (row) => {
      current?.element.classList.remove("current");
      current = row;
      row.element.classList.add("current");
      row.element.tabIndex = -1;
      row.element.scrollIntoView({ block: "center" });
      row.element.focus({ preventScroll: true });
      if (stops.includes(row)) status.textContent = `${stops.indexOf(row) + 1} of ${stops.length} in ${file.name.split("/").at(-1)}`;
    };
    const step = (way) => {
      const ahead = stops.filter((row) => way * (row.number - (current?.number ?? 0)) > 0);
      const next = round.at((round.indexOf(file) + way) % round.length);
      if (!ahead.length && next && next !== file) {
        location.hash = addressOf("script", `${next.name}:${way > 0 ? "unread" : "last-unread"}`);
        return;
      }
      const row = (ahead.length ? ahead : stops).at(way > 0 ? 0 : -1);
      history.replaceState(history.state, "", addressOf("script", `${file.name}:${row.number}`));
      show(row);
    };
    if (stops.length || round.some((other) => other.has_unread))
      for (const [words, key, way] of [["Previous", "p", -1], ["Next unread line", "n", 1]]) {
        const button = add(bar, "button", way > 0 ? "next" : "previous", words);
        add(button, "kbd", "", key);
        button.onclick = () => step(way);
      }
    status = add(bar, "span", "", stops.length ? `${whole.format(stops.length)} in this file` : "Nothing in this file is unread.");
    status.setAttribute("role", "status");
    return { stops, show };
  }

  addEventListener("keydown", (event) => {
    const button = { n: "next", p: "previous" }[event.key];
    if (!button || event.ctrlKey || event.metaKey || event.altKey || event.target.closest?.("input")) return;
    document.querySelector(`.script-steps .${button}`)?.click();
  });

  onAddress("script", (view, argument) => {
    const files = script()?.files ?? [];
    const [, name, place] = argument.match(/^(.*):(\d+|unread|last-unread)$/s) ?? [, argument, "0"];
    const index = files.findIndex((file) => file.name === name), file = files[index];
    view.classList.add("script-view");
    add(view, "h2", "", name);
    const about = add(view, "p", "script-about");
    if (!file) about.append("This game has no file of that name. ");
    else if (file.lines) about.append(`${sayRead(file)} in ${counted(script().games, "game")}. `);
    add(about, "a", "", "All files").href = "#files";
    if (!file) return;

    const data = pageData(`script-${index}`), rows = rowsOf(data);
    if (data.text === null)
      add(view, "p", "script-about",
        !script().has_sources ? "These results were saved without the scripts, so only the text is shown."
        : rows.length ? "This is an export, which has no line numbers. Its text is shown scene by scene."
        : "This is an export, or a file that these results do not hold, so it is not shown.");
    if (file.has_unread && script().note) add(view, "p", "script-about", script().note);
    const head = add(view, "div", "script-head");
    view.style.setProperty("--nav-height", `${document.querySelector("nav").offsetHeight}px`);
    if (file.lines) addLegend(head);
    const { stops, show } = addSteps(head, file, rows);
    const listing = add(view, "div", "script-listing"), last = {};
    rows.forEach((row, i) => {
      if (i % LINES_IN_BLOCK === 0) add(listing, "div", "script-block");
      addRow(listing.lastChild, name, row, last);
    });
    const wanted = place === "unread" ? stops[0] : place === "last-unread" ? stops.at(-1)
      : Number(place) && rows.find((row) => row.number >= Number(place));
    // This comes after the frame's own scrolling, which cannot know the heights of blocks not laid out.
    if (wanted) queueMicrotask(() => show(wanted));
  });
}
