// The Answers tab: the merchant's own answers.
import { api, el, quiet, row } from "./common.js";
import { answerForm, correct, draftInput, messages, productLink, statement } from "./controls.js";

export function answerItem(given) {
  const { product, category, question } = given;
  const { place, say, reporting } = messages();
  const form = answerForm(JSON.stringify([product, category, question]), () => ({ product, category, question }), given);
  async function show(answer) {
    await correct({ ...given, answer });
    form.hidden = withdraw.hidden = !answer;
  }
  const withdraw = el("button", {}, "Withdraw");
  withdraw.onclick = reporting(async () => {
    const { answers } = await api("/console/answers");
    const stored = answers.find((one) => one.product === product && one.category === category && one.question === question);
    await show("");
    say("Withdrawn. ", el("button", { onclick: reporting(() => show((stored ?? given).answer).then(() => say("Restored."))) }, "Undo"));
  });
  return el("div", { className: "item" },
    row(el("h3", { className: "grow" }, question), withdraw), given.label && quiet(productLink(given)), form, place);
}

function newAnswer(categories, onsaved) {
  const options = categories.map((name) => el("option", { value: name }, `All in ${name}`));
  const scope = el("select", { ariaLabel: "Applies to" }, el("option", { value: "" }, "The whole shop"), options);
  const question = draftInput("new question", { ariaLabel: "New question", placeholder: "A question, such as: Can I return it?" });
  return el("section", { id: "new-answer" }, el("h2", {}, "New answer"), row(scope, question),
    answerForm("new", () => ({ category: scope.value, question: question.value }), { onsaved }),
    quiet("To answer for one product, open it from Products."));
}

export async function answers() {
  const list = el("div", { id: "answers" });
  const search = draftInput("answer search", { type: "search", ariaLabel: "Search answers", placeholder: "Search answers" });
  let known;
  function draw() {
    const words = search.value.toLowerCase().split(/\s+/);
    const fits = (item) => words.every((word) => [item.label, item.question, item.answer, item.text].join(" ").toLowerCase().includes(word));
    const fromFile = (item) => el("div", { className: "item" }, el("h3", {}, item.question), quiet("The whole shop, from a file"), statement(item));
    const items = [...known.answers.filter(fits).map(answerItem), ...known.imported.filter(fits).map(fromFile)];
    list.replaceChildren(...(items.length ? items : [quiet("No answers.")]));
  }
  async function load() {
    known = await api("/console/answers");
    draw();
  }
  search.oninput = load;
  await load();
  return [newAnswer(known.categories, load), el("h2", {}, "Your answers"), row(search), list];
}
