import { $, SOURCES, api, bar, el, speak } from "./common.js";

const TAGS = ["drop", "name", "brand", "detail"];
const quiet = (...text) => el("p", { className: "quiet" }, text);

function reporting(action) {
  return async (event) => {
    event?.preventDefault();
    $("problem").hidden = true;
    try {
      await action();
    } catch (error) {
      Object.assign($("problem"), { textContent: error.message, hidden: false }).scrollIntoView();
    }
  };
}

// A searchable, paged list of products, each drawn by `draw`.
async function productList(draw) {
  const list = el("div");
  const search = el("input", { type: "search", ariaLabel: "Search products", placeholder: "Search products" });
  const more = el("button", { onclick: reporting(() => load(list.children.length)) }, "Show more");
  async function load(start) {
    const words = search.value;
    const page = await api(`/console/titles?${new URLSearchParams({ search: words, start })}`);
    if (words !== search.value) return;
    if (!start) list.replaceChildren();
    list.append(...page.titles.map(draw));
    more.hidden = list.children.length >= page.total;
  }
  search.oninput = reporting(() => load(0));
  await load(0);
  return [el("p", { className: "row" }, search), list, more];
}

function titleEditor({ product, title, spoken, words, alike, unsure }) {
  const heading = el("h3", {}, spoken);
  const status = el("span", { className: "quiet", role: "status" });
  const buttons = words.map((item) => {
    const button = el("button", { className: item.tag, title: item.tag }, item.word);
    button.onclick = () => {
      item.tag = button.className = button.title = TAGS[(TAGS.indexOf(item.tag) + 1) % TAGS.length];
      status.textContent = `${item.word}: ${item.tag}. Not saved yet.`;
    };
    return button;
  });
  const part = (tag) =>
    words.map((item, i) => (item.tag === tag ? (words[i - 1]?.tag === tag ? item.before : " ") + item.word : "")).join("").trim();
  const save = reporting(async () => {
    const saved = await api("/console/corrections", { product, title, brand: part("brand"), name: part("name"), detail: part("detail") });
    heading.textContent = saved.spoken;
    status.textContent = "Saved.";
  });
  const flag = alike ? "Sounds like another product" : unsure && "The tagger is unsure";
  return el("div", { className: "item" },
    el("div", { className: "row" }, heading, flag && el("span", { className: "flag" }, flag)),
    el("div", { className: "words" }, buttons),
    el("div", { className: "row" },
      el("button", { onclick: () => speak(heading.textContent) }, "Listen"), el("button", { onclick: save }, "Save"), status));
}

function answerForm(product, question) {
  const answer = el("input", { type: "text", required: true, ariaLabel: `Your answer to: ${question}`, placeholder: "Your answer, in 25 words or fewer" });
  const status = el("span", { className: "quiet", role: "status" });
  const onsubmit = reporting(async () => {
    status.textContent = "Saving…";
    const { spoken } = await api("/console/corrections", { product, question, answer: answer.value }).finally(() => (status.textContent = ""));
    status.textContent = `Saved. The skill now says: “${spoken}” Publish the store to update a deployed skill.`;
  });
  return el("form", { className: "row", onsubmit }, answer, el("button", {}, "Answer"), status);
}

function gapFinder({ product, title, spoken }) {
  const found = el("div");
  const onclick = reporting(async () => {
    const gaps = await api(`/console/gaps?${new URLSearchParams({ product })}`);
    const items = gaps.map((gap) =>
      el("div", { className: "item" },
        el("div", {}, el("b", {}, gap.question), el("span", { className: "quiet" }, ` Asked about ${gap.products} products.`)),
        answerForm(product, gap.question)));
    found.replaceChildren(...(items.length ? items : [quiet("No gaps.")]));
  });
  return el("div", { className: "item" },
    el("div", { className: "row" }, el("h3", {}, spoken), el("button", { onclick }, "Show gaps")),
    el("div", { className: "quiet" }, title), found);
}

function plot(labels, counts) {
  const most = Math.max(1, ...Object.values(counts));
  const rows = Object.entries(labels).flatMap(([key, label]) => {
    const count = counts[key] ?? 0;
    const colour = ["none", "wrong", "unanswered"].includes(key) ? "no" : "yes";
    return [el("span", {}, label), bar(`${label}: ${count}`, [colour, count / most]), el("b", {}, count)];
  });
  return el("div", { className: "plot" }, rows);
}

const VIEWS = {
  async Titles() {
    const key = TAGS.slice(1).flatMap((tag) => [el("span", { className: tag }, tag), ", "]);
    return [quiet("Click a word to make it ", ...key, "or dropped. Brand and name are spoken."), ...(await productList(titleEditor))];
  },
  async Inbox() {
    const items = (await api("/console/inbox")).map((item) =>
      el("div", { className: "item" },
        el("h3", {}, item.wordings[0]),
        el("div", { className: "quiet" }, `${item.spoken}. Unanswered: ${item.unanswered}. Marked wrong: ${item.wrong}.`,
          item.wordings.length > 1 && ` Also asked as: ${item.wordings.slice(1, 6).join("; ")}`),
        answerForm(item.product, item.wordings[0])));
    return items.length ? [quiet(el("a", { href: "/console/inbox.csv" }, "Download as a spreadsheet")), ...items] : [quiet("Nothing is waiting.")];
  },
  async Gaps() {
    return [quiet("Questions often asked in a category that a product cannot answer yet."), ...(await productList(gapFinder))];
  },
  async Overview() {
    const { sources, notes } = await api("/console/overview");
    return [
      el("h2", {}, "Answers by source"),
      Object.keys(sources).length ? plot(SOURCES, sources) : quiet("None counted here. A deployed skill counts them in CloudWatch."),
      el("h2", {}, "Feedback"),
      plot({ helped: "That helped", wrong: "That's wrong", unanswered: "Unanswered" }, notes),
    ];
  },
};

const open = reporting(async () => {
  const name = Object.keys(VIEWS).find((view) => `#${view}` === location.hash) ?? "Titles";
  for (const tab of $("tabs").children) tab.ariaPressed = String(tab.textContent === name);
  const hash = location.hash;
  const view = await VIEWS[name]();
  if (hash === location.hash) $("view").replaceChildren(...view);
});
$("tabs").append(...Object.keys(VIEWS).map((name) => el("button", { onclick: () => (location.hash = name) }, name)));
window.onhashchange = open;
open();
