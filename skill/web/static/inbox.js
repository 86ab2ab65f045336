// The Inbox tab: what shoppers asked in vain, or called wrong.
import { SOURCES, api, el, quiet, row } from "./common.js";
import { answerForm, messages, productLink, statement } from "./controls.js";

function complaint({ reply, source, evidence }) {
  return [
    el("p", {}, `The skill said: “${reply}”`),
    source === "catalogue" && el("p", { className: "flag" }, "This came from your catalogue. Correct it there, and build again."),
    source in SOURCES && quiet(`Source: ${SOURCES[source]}.`),
    ...evidence.map(statement),
  ];
}

function waiting(item) {
  const { product, wordings, unanswered, wrong, reply, source } = item;
  const [question, ...others] = wordings;
  const { place, reporting } = messages();
  const dismiss = reporting(() => api("/console/dismiss", { product, wordings }).then(() => drawn.remove()));
  const drawn = el("div", { className: "item" },
    row(el("h3", { className: "grow" }, question || "A reply was called wrong"), el("button", { onclick: dismiss }, "Dismiss")),
    quiet(productLink(item), `. Unanswered: ${unanswered}. Called wrong: ${wrong}.`,
      others.length > 0 && ` Also asked as: ${others.slice(0, 5).join("; ")}`),
    reply && complaint(item),
    question && source !== "catalogue" && answerForm(`${product} ${question}`, () => ({ product, question })),
    place);
  return drawn;
}

export async function inbox() {
  const items = (await api("/console/inbox")).map(waiting);
  return items.length ? [quiet(el("a", { href: "/console/inbox.csv" }, "Download as a spreadsheet")), ...items] : [quiet("Nothing is waiting.")];
}
