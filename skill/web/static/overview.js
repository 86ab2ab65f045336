// The Overview tab: how the skill is doing, and what to write next.
import { SOURCES, api, bar, el, percent, quiet } from "./common.js";
import { later, questionItem } from "./controls.js";

function plot(labels, counts) {
  const most = Math.max(1, ...Object.values(counts));
  const rows = Object.entries(labels).flatMap(([key, label]) => {
    const count = counts[key] ?? 0;
    const colour = ["none", "wrong", "unanswered"].includes(key) ? "no" : "yes";
    return [el("span", {}, label), bar(`${label}: ${count}`, [colour, count / most]), el("b", {}, count)];
  });
  return el("div", { className: "plot" }, rows);
}

async function coverage() {
  const { products, asked, answered, missed } = await api("/console/coverage", undefined, 120_000);
  if (!asked) return [quiet("The shop offers no products yet.")];
  const summary = `The shop can answer ${percent(answered / asked)} of typical questions: ${answered} of ${asked}, on ${products} products.`;
  const gap = ([category, question, count]) =>
    questionItem({ category }, question, `Unanswered for ${count} of them. Your answer would be for all in ${category || "the shop"}.`);
  return [el("p", {}, summary), bar(summary, ["yes", answered / asked]), ...missed.map(gap)];
}

export async function overview() {
  const { sources, notes } = await api("/console/overview");
  return [
    el("h2", {}, "Answers by source"),
    Object.keys(sources).length ? plot(SOURCES, sources) : quiet("None counted here. A deployed skill counts them in CloudWatch."),
    el("h2", {}, "Feedback"),
    plot({ helped: "That helped", wrong: "That's wrong", unanswered: "Unanswered" }, notes),
    later("What to write next", coverage),
  ];
}
