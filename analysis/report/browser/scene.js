// Draws the view of one scene at #scene=NAME, and the box that finds a scene by its name. It reads
// the data from scene_view.c, and takes a scene's lines from the page's tables, so that no text is
// stored twice. The block keeps its names from the script's other files.
{
  const ROWS_UNFOLDED = 12, MOST_MATCHES = 8;
  const FROM_START = -1; // As in traffic.h. Any other index below 0 is the deck or the calendar.

  const data = () => pageData("scene-views");
  const counted = (count, noun) => `${SAY.real(count)} ${noun}${SAY.real(count) === "1" ? "" : "s"}`;
  const estimateOf = (row, key) =>
    key in row ? [row[key], row[`${key}_low`], row[`${key}_high`]] : null;

  // ---- Finding a scene ----

  const plain = (text) => text.normalize("NFC").toLowerCase().replace(/[‘’]/g, "'");

  // The scenes whose names hold every word, the shortest names first.
  function scenesMatching(text) {
    const words = plain(text).split(/[\s_.]+/).filter(Boolean);
    if (!words.length) return [];
    const names = data().scenes.map((scene) => scene.name);
    return names
      .filter((name) => words.every((word) => plain(name).includes(word)))
      .sort((a, b) => (b === text) - (a === text) || a.length - b.length || alphabet.compare(a, b));
  }

  function drawFinder(box, text = "") {
    box.setAttribute("role", "search");
    const input = add(box, "input"), matches = add(box, "ul"), status = add(box, "p");
    input.type = "search";
    input.placeholder = "Find a scene by name";
    input.setAttribute("aria-label", input.placeholder);
    input.value = text;
    status.setAttribute("role", "status");
    const update = () => {
      const typed = input.value.trim(), names = scenesMatching(typed);
      const more = names.length - MOST_MATCHES;
      matches.replaceChildren();
      for (const name of names.slice(0, MOST_MATCHES)) addSceneLink(add(matches, "li"), name);
      status.textContent = more > 0 ? `and ${whole.format(more)} more` : "";
      if (typed && !names.length) status.textContent = "No scene's name matches.";
    };
    input.addEventListener("input", update);
    input.addEventListener("keydown", (event) => {
      if (event.key === "Enter") matches.querySelector("a")?.click();
    });
    update();
  }

  // ---- The page's tables ----

  const tables = new Map();

  // The rows of a table that have `value` under `key`, each with its cells by their keys.
  function tableRows(name, key, value) {
    if (!tables.has(name)) {
      const text = document.querySelector(`main [data-name="${name}"] script`)?.textContent;
      tables.set(name, text ? JSON.parse(text) : []);
    }
    const columns = tables.get(name), rows = [];
    columns.find((column) => column.key === key)?.values.forEach((own, index) => {
      if (value !== undefined && own !== value) return;
      const row = { index };
      for (const { key, values, low, high, lines } of columns) {
        row[key] = low ? [values[index], low[index], high[index]] : values[index];
        if (lines) Object.assign(row, { file: values[index], line: lines[index] });
      }
      rows.push(row);
    });
    return rows;
  }

  // ---- Parts of a view ----

  function addPart(view, name, heading, about) {
    const part = add(view, "section", `scene-part scene-${name}`);
    add(part, "h3", "", heading);
    if (about) add(part, "p", "scene-about", about);
    return part;
  }

  function addPlace(parent, { file, line }) {
    if (!file) return;
    parent.append(" ");
    addPlaceLink(add(parent, "span", "place"), file, line);
  }

  function addFigure(item, text, detail) {
    const figure = add(item, "div", "scene-figure");
    add(figure, "b", "", text);
    if (detail) add(figure, "span", "", ` ${detail}`);
    return figure;
  }

  function addShare(item, [share, low, high]) {
    const detail = Number.isFinite(low) && `${sayShare(low)} to ${sayShare(high)}`;
    const figure = addFigure(item, sayShare(share), detail);
    add(add(figure, "span", "bar"), "span").style.width = `${100 * share}%`;
    item.classList.toggle("scene-never", share === 0);
  }

  const addRemark = (parent, text) => text && add(parent, "p", "scene-remark", text);

  // `draw` is given a row, the element for its words, and the item, to which it may add a figure.
  function addRows(part, rows, draw, unfolded = ROWS_UNFOLDED) {
    let list = add(part, "ul");
    rows.forEach((row, index) => {
      if (index === unfolded) {
        const rest = add(part, "details");
        add(rest, "summary", "", `${whole.format(rows.length - index)} more`);
        list = add(rest, "ul");
      }
      const item = add(list, "li");
      draw(row, add(item, "div", "scene-words"), item);
    });
  }

  // ---- Odds and timing ----

  function sayOdds(scene) {
    const { games, replays } = data(), all = whole.format(games);
    if (scene.p_seen === 0) {
      const most = sayShare(scene.p_seen_high);
      return `It came up in none of the ${all} games. Its true odds are very likely below ${most}.`;
    }
    if (scene.p_seen === 1) return `It came up in every one of the ${all} games.`;
    const odds = scene.odds.includes(" in ") ? `, or about ${scene.odds}` : "";
    const range = `${sayShare(scene.p_seen_low)} and ${sayShare(scene.p_seen_high)}`;
    const first = `It comes up in ${sayShare(scene.p_seen)} of games${odds}. ` +
      `The true share is very likely between ${range}.`;
    const missed = scene.p_never_in_replays;
    if (replays < 2 || missed === undefined) return first;
    return `${first} Of players who play ${replays} games, ${sayShare(missed)} never see it.`;
  }

  function drawTiming(view, scene) {
    if (scene.p_seen === 0) return;
    const { unit } = data(), part = addPart(view, "timing", "When it comes");
    if (unit) {
      add(part, "p", "", `On average it first comes in ${unit} ${SAY.real(scene.first_year)}, ` +
        `and the earliest was ${unit} ${whole.format(scene.earliest_year)}.`);
    }
    add(part, "p", "", scene.p_repeat > 0
      ? `It comes more than once in ${sayShare(scene.p_repeat)} of all games. Where it comes at all, ` +
        `it comes ${counted(scene.runs_when_seen, "time")} on average.`
      : "No game had it twice.");
    if (unit && scene.p_repeat > 0) {
      add(part, "p", "", `It comes back after ${counted(scene.mean_gap, "turn")} on average, and ` +
        (scene.shortest_gap ? `after ${counted(scene.shortest_gap, "turn")} at the soonest.`
          : "can come back within the same turn."));
    }
    if (!scene.generations) return;
    add(part, "p", "scene-about", "Of the games that reach a generation, the share that have it then:");
    const last = scene.generations.findLastIndex(([share]) => share > 0);
    addRows(part, [...scene.generations.slice(0, last + 1).entries()], ([index, share], words, item) => {
      words.append(`Generation ${index + 1}`);
      addShare(item, share);
    });
    if (last + 1 < scene.generations.length) {
      addRemark(part, `No game had it from generation ${last + 2} to ` +
        `${scene.generations.length}, the last that was counted.`);
    }
  }

  // ---- What keeps it away ----

  function drawCondition(line, condition) {
    line.append("Its condition is ");
    add(line, "span", "scene-code", condition.text);
    addPlace(line, condition);
  }

  function drawWay(way, words) {
    words.append("From ");
    if (way.from >= 0) addSceneLink(words, data().scenes[way.from].name);
    else words.append("the start");
    way.needs.forEach(({ text, holds, is_test }, index) => {
      words.append(index ? " and " : ", when ");
      if (is_test) return words.append(holds ? text : text.replace(/won$/, "lost"));
      add(words, "span", "scene-code", text);
      if (!holds) words.append(" is false");
    });
    addPlace(words, way);
  }

  function drawAssumptions(part, names) {
    const known = new Map(tableRows("assumptions", "name").map((row) => [row.name, row]));
    add(part, "p", "scene-about", "Its odds rest on these assumptions about the game's own engine:");
    addRows(part, names, (name, words) => {
      const row = known.get(name);
      add(words, "span", "scene-code", name);
      if (!row) return;
      words.append(` is taken to be ${row.value}${row.default ? ", by default" : ""}.`);
      addPlace(words, row);
    }, 5);
  }

  function drawObstacles(view, scene) {
    const { assumption_sets, note } = data(), { reason } = scene;
    const part = addPart(view, "obstacles", scene.p_seen < 1 ? "What keeps it away" : "What it needs");
    if (reason) add(part, "p", "scene-reason", reason.text);
    if (reason?.cause) addPlace(add(part, "p", "", `Root cause: ${reason.cause}`), reason);
    if (scene.condition) drawCondition(add(part, "p"), scene.condition);
    if (scene.weight) addPlace(add(part, "p", "", `It is drawn only if ${scene.weight.text}.`), scene.weight);
    if (scene.triggers_dropped) {
      add(part, "p", "", `Over all games, ${counted(scene.triggers_dropped, "trigger")} fell due ` +
        "while its condition failed, and came to nothing.");
    }
    if (scene.ways) {
      add(part, "p", "scene-about", "Ways in that have a condition shortly before them:");
      // Code that the compiler repeats gives the same way in several times.
      const ways = new Map(scene.ways.map((way) => [JSON.stringify(way), way]));
      addRows(part, [...ways.values()], drawWay, 5);
    }
    const assumptions = assumption_sets[scene.rests_on];
    if (assumptions?.length) drawAssumptions(part, assumptions);
    if (scene.p_seen === 0) addRemark(part, note);
    if (part.children.length === 1) part.remove();
  }

  // ---- Links ----

  const HOW = { jump: "goes straight on", call: "runs it and comes back", trigger: "triggers it for later" };

  function drawLinks(parent, name, heading, links, none) {
    const part = addPart(parent, name, heading);
    if (!links.length) return add(part, "p", "scene-about", none);
    links.sort((a, b) => b.share - a.share || b.perGame - a.perGame);
    addRows(part, links, ({ other, how, share, perGame }, words, item) => {
      if (other >= 0) addSceneLink(words, data().scenes[other].name);
      else if (other === FROM_START) words.append("The start of the game");
      else words.append(how === "hook" ? "The calendar" : "A draw from the deck");
      const remarks = [
        other >= 0 && HOW[how],
        perGame === 0 && "written, but none of these games took it",
        perGame > 1.05 * share && `${counted(perGame / share, "time")} in such a game`,
      ];
      addRemark(words, remarks.filter(Boolean).join(" · "));
      addShare(item, [share]);
    });
  }

  function drawTraffic(view, index) {
    const { links, link_games } = data(), into = [], onward = [];
    if (!links) {
      return addPart(view, "into", "What leads to it and from it",
        "This is not known, since the games could not be played again from these results.");
    }
    for (const [from, to, how, share, perGame] of links) {
      if (to === index) into.push({ other: from, how, share, perGame });
      if (from === index) onward.push({ other: to, how, share, perGame });
    }
    const pair = add(view, "div", "scene-pair");
    drawLinks(pair, "into", "What leads to it", into, "Nothing leads to it.");
    drawLinks(pair, "onward", "Where it leads", onward, "It names no scene to follow it.");
    if (into.length || onward.length)
      addRemark(view, `Each is the share of the first ${whole.format(link_games)} games that went that way.`);
  }

  // ---- Its lines ----

  const restsOn = (row) => row.rests_on && `Rests on ${row.rests_on}.`;

  function drawResponses(view, scene) {
    const rows = tableRows("responses", "scene", scene.name), reasons = new Map(scene.unoffered);
    if (!rows.length) return;
    const part = addPart(view, "responses", "Responses", "How often each is taken when it is offered.");
    addRows(part, rows, (row, words, item) => {
      const [offered] = row.p_seen;
      words.append(row.label || "(no label)");
      addPlace(words, row);
      addRemark(words, offered ? `Offered in ${sayShare(offered)} of games.` : reasons.get(row.index));
      addRemark(words, restsOn(row));
      if (offered) addShare(item, row.share);
      else addFigure(item, "never offered");
      item.classList.toggle("scene-never", !offered);
    }, Infinity);
  }

  function drawText(view, scene) {
    const reasons = new Map(scene.unread);
    const rows = [...tableRows("passages", "scene", scene.name)];
    for (const row of tableRows("variants", "scene", scene.name)) rows.push({ ...row, isVariant: true });
    if (!rows.length) return;
    rows.sort((a, b) => alphabet.compare(a.file, b.file) || a.line - b.line);
    const part = addPart(view, "text", "Text", "The share of all games in which each line is read.");
    addRows(part, rows, (row, words, item) => {
      const { isVariant = false, p_seen: share } = row;
      item.classList.toggle("scene-variant", isVariant);
      add(words, "span", "scene-prose", isVariant ? row.text || "(nothing)" : row.text);
      addPlace(words, row);
      if (!isVariant) addRemark(words, reasons.get(row.index));
      addRemark(words, restsOn(row));
      if (share[0] !== null) addShare(item, share);
    }, Infinity);
  }

  function drawTests(view, scene) {
    const rows = tableRows("tests", "scene", scene.name);
    if (!rows.length) return;
    addRows(addPart(view, "tests", "Tests", "How often each is won."), rows, (row, words, item) => {
      words.append(row.text);
      addPlace(words, row);
      addRemark(words, restsOn(row));
      if (row.tried) addShare(item, row.win_rate);
      else addFigure(item, "never tried");
    });
  }

  function drawSignals(view, scene) {
    const places = new Map(scene.signals?.map((place) => [place.signal, place]));
    if (!places.size) return;
    const part = addPart(view, "signals", "Signals",
      "What it tells the game. Each share is of the games that had the signal, from any scene.");
    addRows(part, [...places.values()], (place, words, item) => {
      const signal = data().signals[place.signal], share = estimateOf(signal, "p_seen");
      words.append(`${signal.kind} `);
      add(words, "span", "scene-code", signal.name);
      addPlace(words, place);
      if (share) addShare(item, share);
    });
  }

  function drawFaults(view, scene) {
    const rows = [...(scene.stops ?? []), ...(scene.mistakes ?? [])];
    if (!rows.length) return;
    addRows(addPart(view, "faults", "Faults and likely mistakes"), rows, (row, words, item) => {
      const share = estimateOf(row, "share") ?? estimateOf(row, "p_seen");
      words.append(row.name);
      addPlace(words, row);
      if (row.games) addRemark(words, `${counted(row.games, "game")} stopped here, at a ${row.kind}.`);
      if (share) addShare(item, share);
    });
  }

  // ---- The economy ----

  const signed = (amount) => `${amount < 0 ? "−" : amount > 0 ? "+" : ""}${SAY.real(Math.abs(amount))}`;

  function drawFlows(view, scene) {
    if (!scene.flows) return;
    const part = addPart(view, "flows", "What it does to the economy",
      "The change in an average game, counting the games without this scene too. " +
      `From the first ${whole.format(data().flow_games)} games.`);
    const byVariable = new Map();
    for (const flow of scene.flows) {
      if (!byVariable.has(flow.variable)) byVariable.set(flow.variable, []);
      byVariable.get(flow.variable).push(flow);
    }
    addRows(part, [...byVariable], ([variable, flows], words, item) => {
      add(words, "span", "scene-code", variable);
      for (const flow of flows) {
        const amounts = [flow.gain, -flow.loss].filter(Boolean).map(signed).join(" and ") || "0";
        addPlace(addRemark(words, `${amounts} ${flow.label}`), flow);
      }
      addFigure(item, signed(flows.reduce((sum, flow) => sum + flow.gain - flow.loss, 0)), "a game");
    });
  }

  // ---- The view ----

  function drawScene(view, name) {
    const scenes = data()?.scenes ?? [];
    let index = scenes.findIndex((scene) => scene.name === name);
    if (index < 0) index = scenes.findIndex((scene) => plain(scene.name) === plain(name));
    const scene = scenes[index], top = add(view, "div", "scene-top");
    view.classList.add("scene-view");
    const heading = add(top, "h2", "", scene?.name ?? "No such scene");
    heading.tabIndex = -1;
    heading.focus({ preventScroll: true });
    if (!scene) {
      add(view, "p", "scene-odds", `This report has no scene called “${name}”.`);
      if (scenes.length) drawFinder(add(view, "div", "scene-finder"), name);
      return;
    }
    drawFinder(add(top, "div", "scene-finder"));
    const facts = [scene.in_deck && "In the deck", scene.tags].filter(Boolean);
    addPlace(add(view, "p", "scene-about", facts.join(" · ")), scene);
    add(view, "p", "scene-odds", sayOdds(scene));
    for (const ending of scene.endings ?? [])
      add(view, "p", "scene-odds", `It is the ending of ${sayShare(ending.share)} of games.`);
    drawFaults(view, scene);
    const pair = add(view, "div", "scene-pair");
    drawTiming(pair, scene);
    drawObstacles(pair, scene);
    drawTraffic(view, index);
    for (const draw of [drawResponses, drawTests, drawFlows, drawSignals, drawText]) draw(view, scene);
  }

  onAddress("scene", drawScene);
  onStart(() => {
    for (const box of document.querySelectorAll("main .scene-finder")) drawFinder(box);
  });
}
