// What every part of a page shares: making elements, wording figures, the page's data, and links.
// This file comes first in the page's one script, and the folder's others follow in any order.
// Text reaches the document only as text nodes, never as markup.
"use strict";

const alphabet = new Intl.Collator("en", { numeric: true });
const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });

function add(parent, tag, className, text) {
  const element = parent.appendChild(document.createElement(tag));
  if (className) element.className = className;
  if (text !== undefined) element.textContent = text;
  return element;
}

// Exact halves go to the even digit, as printf's do in the charts and sentences.
function fixed(x, digits) {
  const downToEven = Number.isInteger(8 * x) && (x * 10 ** digits) % 2 === 0.5;
  return (downToEven ? x - 1e-9 : x).toFixed(digits);
}

// As in wording.c, a figure that is only near 0% or 100% never prints as one.
function sayShare(share) {
  if (share <= 0 || share >= 1) return share <= 0 ? "0%" : "100%";
  if (share < 1e-6) return "<0.0001%";
  if (share > 0.9999) return ">99.99%";
  if (share < 0.01) return `${Number((100 * share).toPrecision(2))}%`;
  return `${fixed(100 * share, share > 0.999 ? 2 : 1)}%`;
}

// What page_data gave under that name, or null. It is parsed when it is first asked for.
const parsedData = new Map();
function pageData(name) {
  if (!parsedData.has(name)) {
    const text = document.getElementById(`data-${name}`)?.textContent;
    parsedData.set(name, text ? JSON.parse(text) : null);
  }
  return parsedData.get(name);
}

// An address is #KIND=ARGUMENT. A view shows the addresses of one kind, in place of the main page.
const views = new Map();
const addressOf = (kind, argument) => `#${kind}=${encodeURIComponent(argument)}`;

function addLink(parent, kind, argument, text) {
  const link = add(parent, "a", "", text);
  link.href = addressOf(kind, argument);
  return link;
}

// Whether page_views named that scene or file.
const viewedNames = new Map();
function hasView(kind, name) {
  if (!viewedNames.has(kind)) viewedNames.set(kind, new Set(pageData(`views-${kind}`)));
  return viewedNames.get(kind).has(name);
}

// These two add plain text where the page has no such view.
function addSceneLink(parent, name) {
  return hasView("scene", name) ? addLink(parent, "scene", name, name) : add(parent, "span", "", name);
}

function addPlaceLink(parent, file, line) {
  const place = hasView("script", file)
    ? addLink(parent, "script", `${file}:${line || 0}`, file)
    : add(parent, "span", "", file);
  // Where the place must wrap, its number stays whole.
  if (line) place.append(document.createElement("wbr"), `:${line}`);
  return place;
}

// `draw` is given an empty element and the address's argument. navigation.js calls it.
const onAddress = (kind, draw) => views.set(kind, draw);

// Work for when every file of the script has run.
const starts = [];
const onStart = (start) => starts.push(start);

// Work that waits until its element is about to come into view, or to be printed.
const awaitingView = new Map();
const viewWatcher = new IntersectionObserver(
  (entries) => entries.forEach((entry) => entry.isIntersecting && drawAwaited(entry.target)),
  { rootMargin: "50% 0px" },
);

function onComingIntoView(element, draw) {
  awaitingView.set(element, draw);
  viewWatcher.observe(element);
}

function drawAwaited(element) {
  const draw = awaitingView.get(element);
  awaitingView.delete(element);
  viewWatcher.unobserve(element);
  draw?.();
}

// `expand` puts on the page what paper would otherwise lack, and may return a function that undoes it.
const printExpansions = [];
const onPrinting = (expand) => printExpansions.push(expand);
const isOnShow = (element) => element.isConnected && !element.closest("[hidden]");

let printUndoings = null;
function expandForPrinting() {
  if (printUndoings) return;
  for (const element of awaitingView.keys()) if (isOnShow(element)) drawAwaited(element);
  printUndoings = [...printExpansions, openAllFolds].map((expand) => expand());
}

addEventListener("afterprint", () => {
  for (const undo of printUndoings ?? []) undo?.();
  printUndoings = null;
});

// Some folds are filled when they open, and the browser's own event would come after the printing.
function openAllFolds() {
  const opened = [];
  for (const details of document.getElementsByTagName("details")) {
    if (details.open || !isOnShow(details)) continue;
    details.open = true;
    details.dispatchEvent(new Event("toggle"));
    opened.push(details);
  }
  return () => opened.forEach((details) => (details.open = false));
}

addEventListener("DOMContentLoaded", () => {
  for (const start of starts) start();
  // This comes last, to include what other listeners add for paper.
  addEventListener("beforeprint", expandForPrinting);
  followAddress();
});
