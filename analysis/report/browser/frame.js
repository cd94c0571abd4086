// What every part of a page shares: making elements, wording figures, the page's data, and addresses.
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

const addSceneLink = (parent, name) => addLink(parent, "scene", name, name);
const addPlaceLink = (parent, file, line) =>
  addLink(parent, "script", `${file}:${line}`, line ? `${file}:${line}` : file);

// `draw` is given an empty element and the address's argument.
const onAddress = (kind, draw) => views.set(kind, draw);

function followAddress() {
  const [[kind, argument] = []] = new URLSearchParams(location.hash.slice(1));
  const main = document.querySelector("main"), draw = views.get(kind);
  document.querySelector(".view")?.remove();
  main.hidden = Boolean(draw);
  if (!draw) return document.getElementById(kind)?.scrollIntoView();
  const view = add(document.body, "div", "view");
  main.after(view);
  scrollTo(0, 0);
  draw(view, argument);
}

// Work for when every file of the script has run.
const starts = [];
const onStart = (start) => starts.push(start);

addEventListener("hashchange", followAddress);
addEventListener("DOMContentLoaded", () => {
  for (const start of starts) start();
  followAddress();
});
