// Draws the maps that story_map.c has laid out, as SVG. The whole story's is in the main page, and a
// group's has the address #map=NAME.

function addShape(parent, tag, attributes, text) {
  const shape = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  if (text !== undefined) shape.textContent = text;
  return shape;
}

// Each is a class, the words for it, and the least odds that it stands for.
const MAP_TINTS = [
  ["most", "half of games or more", 0.5],
  ["some", "1 in 10 or more", 0.1],
  ["few", "1 in 100 or more", 0.01],
  ["rare", "rarer", Number.MIN_VALUE],
  ["never", "never seen", 0],
];
const mapTint = (odds) => `map-${MAP_TINTS.find(([, , least]) => odds >= least)[0]}`;

const sayMapTimes = (times) => (times >= 10 ? whole.format(times) : `${Number(times.toPrecision(2))}`);

// A share of games where that is known and tells the whole, and otherwise times in a game.
function mapArrowFigure({ times, share }) {
  if (share === null || times > 1.5 * share) return `${sayMapTimes(times)}×`;
  return share >= 0.1 && share < 0.995 ? `${Math.round(100 * share)}%` : sayShare(share);
}

const mapBoxName = (box) => box.scene ?? box.group ?? box.label;

function addMapArrow(lines, figures, map, arrow) {
  const { times, share, curve } = arrow;
  const line = addShape(lines, "g", { class: times ? "map-arrow" : "map-arrow map-untaken" });
  const traffic = !times ? "written, but not taken in these games"
    : `${sayMapTimes(times)} times a game${share === null ? "" : `, in ${sayShare(share)} of games`}`;
  addShape(line, "title", {},
    `${mapBoxName(map.boxes[arrow.from])} to ${mapBoxName(map.boxes[arrow.to])}: ${traffic}`);
  if (curve.length < 8) return [line];
  addShape(line, "path", {
    d: `M${curve.slice(0, 2)}C${curve.slice(2)}`,
    "stroke-width": 1 + Math.min(2.2 * Math.sqrt(times), 3),
  });
  // The head points the way that the curve runs over its last few pixels.
  const [x, y] = curve.slice(-2);
  let back = curve.length - 4;
  while (back > 0 && Math.hypot(x - curve[back], y - curve[back + 1]) < 4) back -= 2;
  const angle = (Math.atan2(y - curve[back + 1], x - curve[back]) * 180) / Math.PI;
  addShape(line, "polygon", { points: "1,0 -9,-5 -9,5", transform: `translate(${x} ${y}) rotate(${angle})` });
  if (!times) return [line];
  return [line, addShape(figures, "text", { class: "map-figure", x: arrow.x, y: arrow.y + 4 }, mapArrowFigure(arrow))];
}

function addMapBox(svg, box) {
  const isGroup = "group" in box, isLink = isGroup || "scene" in box;
  const shape = addShape(svg, isLink ? "a" : "g", {
    class: `map-box ${!isLink ? "map-source" : box.outside ? "map-outside" : mapTint(box.odds)}`,
    transform: `translate(${box.x} ${box.y})`,
  });
  const outline = { x: -box.width / 2, y: -box.height / 2, width: box.width, height: box.height, rx: isLink ? 5 : 19 };
  if (isGroup) addShape(shape, "rect", { ...outline, transform: "translate(3 3)" });
  addShape(shape, "rect", outline);
  addShape(shape, "text", { y: isLink ? -3 : 4 }, box.label);
  if (!isLink) return shape;
  const caption = isGroup ? `${whole.format(box.scenes)} scenes${box.unseen ? `, ${whole.format(box.unseen)} never seen` : ""}`
    : box.odds ? sayShare(box.odds) : "never seen";
  addShape(shape, "text", { class: "map-caption", y: 12 }, caption);
  addShape(shape, "title", {}, `${mapBoxName(box)}: ${caption}`);
  shape.setAttribute("href", addressOf(isGroup ? "map" : "scene", mapBoxName(box)));
  return shape;
}

function addMapPicture(frame, map) {
  const margin = 12, width = map.width + 2 * margin, height = map.height + 2 * margin;
  const svg = addShape(frame, "svg", {
    viewBox: `${-margin} ${-margin} ${width} ${height}`, width, height,
    role: "group", "aria-label": `Map of ${map.name || "the story"}`,
  });
  // It shrinks to fit its frame only as far as its words can still be read, and then scrolls.
  svg.style.setProperty("--least-width", `${0.75 * width}px`);
  const lines = addShape(svg, "g", {}), figures = addShape(svg, "g", {});
  const arrows = map.arrows.map((arrow) => addMapArrow(lines, figures, map, arrow));
  const pick = (box) => {
    svg.classList.toggle("map-picking", box >= 0);
    map.arrows.forEach(({ from, to }, i) => {
      for (const part of arrows[i]) part.classList.toggle("map-picked", from === box || to === box);
    });
  };
  map.boxes.forEach((box, i) => {
    const shape = addMapBox(svg, box);
    for (const event of ["pointerenter", "focus"]) shape.addEventListener(event, () => pick(i));
    for (const event of ["pointerleave", "blur"]) shape.addEventListener(event, () => pick(-1));
  });
  // A map that scrolls starts where play comes in.
  const first = map.boxes.find((box) => !("odds" in box)) ?? map.boxes.find((box) => box.outside);
  if (first) frame.scrollLeft = ((first.x + margin) / width) * frame.scrollWidth - frame.clientWidth / 2;
}

function drawMap(parent, map) {
  const sentences = [
    map.boxes.some((box) => "group" in box) && "A stack is a group, tinted as its commonest scene, and has a map of its own.",
    map.boxes.some((box) => box.outside && "odds" in box) && "White boxes lie outside this group.",
    map.boxes.some((box) => box.label === "The deck" && !("odds" in box)) && "The deck also stands for what the calendar runs.",
    "An arrow has the share of games that take it, or how many times a game does (2×), " +
      `from the first ${whole.format(pageData("map").games)} games. None of those took a dashed one.`,
    map.leftOut && `${whole.format(map.leftOut)} fainter ${map.leftOut > 1 ? "links are" : "link is"} left out; each scene's own page has all of its links.`,
  ];
  add(parent, "p", "map-about", "Press a box to open it.");
  const card = add(parent, "div", "map-card"), key = add(card, "div", "map-key");
  add(key, "span", "", "Seen in:");
  for (const [name, words] of MAP_TINTS) add(key, "span", `map-tint map-${name}`, words);
  const fit = add(key, "button", "", "Fit to window"), frame = add(card, "div", "map-frame");
  fit.setAttribute("aria-pressed", false);
  fit.addEventListener("click", () => fit.setAttribute("aria-pressed", frame.classList.toggle("map-fitted")));
  add(parent, "p", "map-about", sentences.filter(Boolean).join(" "));
  addMapPicture(frame, map);
}

const findMap = (name) => pageData("map")?.maps.find((map) => map.name === name);

onAddress("map", (view, name) => {
  const map = findMap(name);
  if (!map) return add(view, "h2", "", `There is no map of ${name || "the story"}`);
  const trail = add(view, "p", "map-trail");
  for (let above = findMap(map.parent); above; above = findMap(above.parent))
    trail.prepend(addLink(trail, "map", above.name, above.name || "The whole story"), " › ");
  add(view, "h2", "", `Map of ${name || "the story"}`);
  drawMap(view, map);
});

onStart(() => {
  const box = document.querySelector(".story-map");
  if (box) drawMap(box, findMap(""));
});
