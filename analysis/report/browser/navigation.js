// Shows what the address asks for, and marks the current section in the bar at the top. Each entry
// of the browser's history keeps its view and the reader's position, so that Back returns to both.

const VISITS_KEPT = 20;

// A visit is { key, view, link, linkTop, position }. history.state holds its key, and a copy
// of its position that survives a reload.
const pastVisits = new Map();
let thisVisit = null;

history.scrollRestoration = "manual";

const sectionAtTop = () =>
  [...document.querySelectorAll("main:not([hidden]) > :is(section, .part)")].findLast(
    (section) => section.getBoundingClientRect().top < innerHeight / 4,
  );

// Tables change height when they are built, so a position is measured from its section.
function readerPosition() {
  const section = sectionAtTop();
  return { section: section?.id, below: section ? -section.getBoundingClientRect().top : scrollY };
}

// The browser scrolls to a new address before it tells us of it, and that is no move in this visit.
const isVisitCurrent = () => thisVisit && history.state?.key === thisVisit.key && !printUndoings;

function saveVisit() {
  if (isVisitCurrent()) history.replaceState({ key: thisVisit.key, position: thisVisit.position }, "");
}

// Scrolls twice, since what the first move brings into view may not be the height that was kept for it.
function scrollAndDraw(scroll) {
  scroll();
  const near = [...awaitingView.keys()].filter((element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return isOnShow(element) && bottom > -innerHeight && top < 2 * innerHeight;
  });
  near.forEach(drawAwaited);
  scroll();
}

function returnToPosition({ link, linkTop, position }) {
  if (link && isOnShow(link)) {
    link.focus({ preventScroll: true });
    return scrollAndDraw(() => scrollBy(0, link.getBoundingClientRect().top - linkTop));
  }
  const origin = document.getElementById(position.section) ?? document.documentElement;
  scrollAndDraw(() => scrollBy(0, origin.getBoundingClientRect().top + position.below));
}

function markCurrentSection() {
  const bar = document.querySelector("body > nav"), section = sectionAtTop();
  const id = section?.matches(".part") ? section.nextElementSibling.id : section?.id;
  const before = bar.querySelector("[aria-current]"), link = bar.querySelector(`[href="#${id}"]`);
  if (link === before) return;
  before?.removeAttribute("aria-current");
  link?.setAttribute("aria-current", "location");
  if (link) bar.scrollLeft = link.offsetLeft - (bar.clientWidth - link.offsetWidth) / 2;
}

const titleOfPage = document.title;

function followAddress() {
  const [[kind, argument] = []] = new URLSearchParams(location.hash.slice(1));
  const main = document.querySelector("main");
  const draw = location.hash.includes("=") ? views.get(kind) : undefined;
  const { key = Math.random(), position } = history.state ?? {};
  const visit = pastVisits.get(key) ?? { key, position };
  pastVisits.delete(key);
  pastVisits.set(key, visit);
  if (pastVisits.size > VISITS_KEPT) pastVisits.delete(pastVisits.keys().next().value);

  thisVisit?.view?.remove();
  thisVisit = visit;
  main.hidden = Boolean(draw);
  document.title = draw && argument ? `${argument} · ${titleOfPage}` : titleOfPage;
  if (visit.view) {
    main.after(visit.view);
  } else if (draw) {
    visit.view = add(document.body, "div", "view");
    main.after(visit.view);
    visit.view.tabIndex = -1;
    visit.view.focus({ preventScroll: true });
    scrollTo(0, 0);
    draw(visit.view, argument);
  }
  const target = document.getElementById(kind);
  if (visit.position) returnToPosition(visit);
  else if (!draw) scrollAndDraw(() => (target ? target.scrollIntoView() : scrollTo(0, 0)));
  visit.position = readerPosition();
  history.replaceState({ key, position: visit.position }, "");
  markCurrentSection();
}

addEventListener("hashchange", followAddress);

// Browsers limit how often history may be written, so that waits until scrolling has paused.
let visitSaver;
addEventListener("scroll", () => {
  if (!isVisitCurrent()) return;
  thisVisit.position = readerPosition();
  thisVisit.linkTop = thisVisit.link?.getBoundingClientRect().top;
  markCurrentSection();
  clearTimeout(visitSaver);
  visitSaver = setTimeout(saveVisit, 200);
});

addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (!link || !isVisitCurrent()) return;
  thisVisit.position = readerPosition();
  // The bar stays where it is on the screen, so its links say nothing of the position.
  thisVisit.link = link.closest("nav") ? null : link;
  thisVisit.linkTop = link.getBoundingClientRect().top;
  saveVisit();
});
