// Draws what no game showed, in the groups that unseen.c made: each with its cause, its scenes, and
// its lines folded away. Groups and lines are made only when they are asked for, or printed.

const CAUSES_AT_FIRST = 6, CAUSES_AT_A_TIME = 25, CAUSE_SCENES_NAMED = 6;

function addUnseenItem(list, item) {
  const row = add(list, "li");
  add(row, "span", "kind", item.kind === "passage" ? "line" : item.kind);
  const body = add(row, "span");
  if (item.kind === "scene") addSceneLink(body, item.name);
  else body.append(item.name);
  body.append(" ");
  if (item.file) addPlaceLink(add(body, "span", "place"), item.file, item.line);
}

function addCauseScenes(parent, group) {
  const { scenes } = group;
  if (!scenes.length) return;
  const line = add(parent, "p", "where", "In ");
  scenes.slice(0, CAUSE_SCENES_NAMED).forEach((scene, i) => {
    if (i) line.append(", ");
    addSceneLink(line, scene.name);
    if (scene.p_seen) line.append(` (in ${sayShare(scene.p_seen)} of games)`);
  });
  if (scenes.length > CAUSE_SCENES_NAMED)
    line.append(` and ${whole.format(scenes.length - CAUSE_SCENES_NAMED)} more`);
}

function addCause(list, group, mostWords) {
  const row = add(list, "li", "cause");
  const size = add(row, "div", "size");
  add(size, "b", "", `${whole.format(group.words)} word${group.words === 1 ? "" : "s"}`);
  add(size, "span", "", group.title);
  add(add(size, "span", "bar"), "span").style.width = `${(100 * group.words) / (mostWords || 1)}%`;

  const body = add(row, "div");
  const cause = add(body, "p", "why");
  const marks = [...new Set(group.items.map((item) => item.rests_on).filter(Boolean))];
  if (group.verdict === "impossible") add(cause, "b", "impossible", "Impossible");
  // Some causes end with their place, which the link is about to give.
  cause.append(group.text.replace(`, at ${group.file}:${group.line}.`, "."), " ");
  if (group.file) addPlaceLink(add(cause, "span", "place"), group.file, group.line);
  if (marks.length)
    add(body, "p", "", `This rests on what was assumed (${marks.slice(0, 3).join("; ")}), ` +
      "so the real game may lead there.");
  addCauseScenes(body, group);

  const details = add(body, "details");
  const [first] = group.items.filter((item) => item.kind === "passage").concat(group.items);
  add(details, "summary", "", first.name);
  const fill = () => {
    if (details.children.length > 1) return;
    if (group.reason && !group.reason.includes(group.text)) add(details, "p", "", group.reason);
    const items = add(details, "ul");
    for (const item of group.items) addUnseenItem(items, item);
  };
  // The click comes before the details open, so they never show empty.
  details.firstChild.addEventListener("click", fill);
  details.addEventListener("toggle", fill);
  return row;
}

onStart(() => {
  const box = document.querySelector(".causes");
  if (!box) return;
  const { title, text, groups } = pageData("causes");
  const card = add(box, "article", "warning");
  add(card, "h3", "", title);
  add(card, "p", "", text);
  const list = add(card, "ul"), more = add(card, "button");
  const show = (count) => {
    const shown = list.children.length;
    const rows = groups.slice(shown, shown + count).map((g) => addCause(list, g, groups[0].words));
    const left = groups.length - list.children.length;
    more.hidden = !left;
    more.textContent = `Show more (${whole.format(left)} left)`;
    return rows;
  };
  // A last group or two take less room than the button that would hide them.
  show(groups.length <= CAUSES_AT_FIRST + 2 ? groups.length : CAUSES_AT_FIRST);
  more.addEventListener("click", () => show(CAUSES_AT_A_TIME)[0].querySelector("summary").focus());
  addEventListener("beforeprint", () => show(groups.length));
});
