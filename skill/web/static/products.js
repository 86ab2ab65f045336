// The Products tab, where short titles are corrected.
import { api, el, quiet, remembered, row, speak } from "./common.js";
import { correct, draftInput, messages, productLink } from "./controls.js";

const TAGS = ["drop", "name", "brand", "detail"];
const FLAGS = {
  renamed: "Renamed since you corrected it, so your correction is not spoken",
  alike: "Sounds like another product",
  unsure: "The tagger is unsure",
};

export function titleEditor(item, savedNote) {
  const { product, title, spoken, flag, corrected } = item;
  const { place, say, reporting } = messages();
  const key = `title ${product} ${title}`;
  const words = remembered.get(key) ?? item.words;
  const buttons = words.map((word) => {
    const button = el("button", { className: word.tag, title: word.tag }, word.word);
    button.onclick = () => {
      word.tag = button.className = button.title = TAGS[(TAGS.indexOf(word.tag) + 1) % TAGS.length];
      remembered.set(key, words);
      say(`${word.word}: ${word.tag}. Not saved yet.`);
    };
    return button;
  });
  const part = (tag) =>
    words.map((word, i) => (word.tag === tag ? (words[i - 1]?.tag === tag ? word.before : " ") + word.word : "")).join("").trim();
  const changing = (change, note) => reporting(async () => {
    await change();
    remembered.set(key, null);
    editor.replaceWith(titleEditor(await api(`/console/product?${new URLSearchParams({ product })}`), note));
  });
  const save = changing(() => correct({ product, title, brand: part("brand"), name: part("name"), detail: part("detail") }), "Saved.");
  const reset = changing(() => api("/console/reset", { product }), "Reset.");
  const editor = el("div", { className: "item" },
    row(el("h3", {}, spoken), flag && el("span", { className: "flag" }, FLAGS[flag])),
    quiet(productLink(item)),
    el("div", { className: "words" }, buttons),
    row(el("button", { onclick: () => speak(spoken) }, "Listen"), el("button", { onclick: save }, "Save"),
      corrected && el("button", { onclick: reset }, "Reset")),
    place);
  if (savedNote || words !== item.words) say(savedNote ?? "Not saved yet.");
  return editor;
}

export async function products() {
  const { place, reporting } = messages();
  const list = el("div");
  const search = draftInput("product search", { type: "search", ariaLabel: "Search products", placeholder: "Search products" });
  let seen = [];
  let latest = 0;
  async function load(afresh) {
    const mine = ++latest;
    const page = await api("/console/products", { search: search.value, seen: afresh ? [] : seen });
    if (mine !== latest) return;
    if (afresh) list.replaceChildren();
    seen = [...(afresh ? [] : seen), ...page.products.map((item) => item.product)];
    list.append(...page.products.map((item) => titleEditor(item)));
    more.hidden = !page.more;
  }
  const more = el("button", { onclick: reporting(() => load(false)) }, "Show more");
  search.oninput = reporting(() => load(true));
  await load(true);
  const key = TAGS.slice(1).flatMap((tag) => [el("span", { className: tag }, tag), ", "]);
  return [quiet("Click a word to make it ", key, "or dropped. Brand and name are spoken."), row(search), place, list, more];
}
