// Makes links of the scenes and places that cards mention, by looking their words up among the names
// that the page has views of.

const MENTION = /[\p{L}\p{N}_](?:[\p{L}\p{N}_.:/-]*[\p{L}\p{N}_])?/gu;

function splitMentionedPlace(text) {
  const [, file, line] = /^(.*):(\d+)$/s.exec(text) ?? [text, text, 0];
  return [file, Number(line)];
}

// A scene may be called "start" or "the", so a plain word counts only in quotation marks or after
// the word "scene".
function readsAsSceneName(word, before, after) {
  if (/\p{L}/u.test(word) && /[_.:/\d]|\p{Ll}\p{Lu}/u.test(word)) return true;
  return /\bscene $/i.test(before) || (/["“`]$/.test(before) && /^["”`]/.test(after));
}

// Adds a sentence of ours, with links for the scenes and places in it.
function addWithMentions(parent, text) {
  let done = 0;
  for (const { 0: word, index } of text.matchAll(MENTION)) {
    const end = index + word.length, [file, line] = splitMentionedPlace(word);
    const isPlace = line > 0 && hasView("script", file);
    const before = text.slice(Math.max(0, index - 7), index);
    if (!isPlace && !(hasView("scene", word) && readsAsSceneName(word, before, text.charAt(end)))) continue;
    parent.append(text.slice(done, index));
    if (isPlace) addPlaceLink(parent, file, line);
    else addSceneLink(parent, word);
    done = end;
  }
  parent.append(text.slice(done));
}

function linkCardMentions(element) {
  for (const node of [...element.childNodes]) {
    if (node.nodeType !== Node.TEXT_NODE) continue;
    const linked = new DocumentFragment();
    if (element.matches(".scene")) addSceneLink(linked, node.data);
    else if (element.matches(".place")) addPlaceLink(linked, ...splitMentionedPlace(node.data));
    else addWithMentions(linked, node.data);
    if (linked.querySelector("a")) node.replaceWith(linked);
  }
}

onStart(() => {
  const parts = ".cards > article > :is(h3, p), .cards li, .cards li > :is(b, span)";
  document.querySelectorAll(parts).forEach(linkCardMentions);
});
