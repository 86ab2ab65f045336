// One product's page: all that the skill knows and would say of it.
import { SOURCES, api, el, quiet, row } from "./common.js";
import { answerItem } from "./answers.js";
import { answerForm, draftInput, later, messages, questionItem, statement } from "./controls.js";
import { titleEditor } from "./products.js";

const section = (title, items) => el("section", {}, el("h2", {}, title), items.length ? items : quiet("None."));
const terms = ({ price, currency, availability }) => [price ? `${price} ${currency}` : "No price", availability.replace("_", " ") || "stock not given"];

function variantTable({ variants, terms: whole }) {
  const rows = variants.length ? variants.map((v) => [Object.values(v.options).join(", "), v.sku, ...terms(v.terms)]) : [terms(whole)];
  return el("table", {}, rows.map((cells) => el("tr", {}, cells.map((cell) => el("td", {}, cell)))));
}

function trial(product) {
  const { place, reporting } = messages();
  const reply = el("div", { className: "trial" });
  const input = draftInput(`try ${product}`, { ariaLabel: "Try a question", placeholder: "Ask as a shopper would" });
  const onsubmit = reporting(async () => {
    const question = input.value;
    const { speech, source, evidence } = await api("/console/try", { product, question });
    reply.replaceChildren(el("p", {}, `“${speech}”`), quiet(`Source: ${SOURCES[source]}.`),
      ...evidence.map(statement), answerForm(`${product} ${question}`, () => ({ product, question })));
  });
  return [el("form", { className: "row", onsubmit }, input, el("button", {}, "Ask")), place, reply];
}

async function gaps(product) {
  const found = await api(`/console/gaps?${new URLSearchParams({ product })}`);
  const note = (gap) => (gap.products ? `Asked about ${gap.products} products.` : "Typical of this kind.");
  return found.length ? found.map((gap) => questionItem({ product }, gap.question, note(gap))) : [quiet("No gaps.")];
}

export async function productPage(product) {
  const page = await api(`/console/product?${new URLSearchParams({ product })}`);
  const asked = ({ question, answers }) => el("div", { className: "item" }, row(el("b", {}, question)), answers.map(statement));
  return [
    titleEditor(page),
    section("Try a question", trial(product)),
    section("Price and stock", [variantTable(page), quiet("To change these, update your catalogue and build again.")]),
    later("Gaps", () => gaps(product)),
    section("Your answers", page.answers.map((given) => answerItem(given))),
    section("Listing", page.lines.map(statement)),
    section("Q&A", page.questions.map(asked)),
    section("Reviews", page.reviews.map(statement)),
    quiet(page.is_cut && "Only the first 200 questions and reviews are listed. Try a question to reach the rest."),
  ];
}
