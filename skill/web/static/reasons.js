// The simulator's "Why this reply" panel.
import { SOURCES, bar, el, percent, quiet } from "./common.js";

const ORDERS = { cheap: "cheapest", dear: "dearest", rated: "best rated", light: "lightest", heavy: "heaviest" };

function voter({ name, question, twin, cps, weight, stance }) {
  return el("li", {},
    el("b", { className: stance }, `${stance}: `), el("span", { className: "voter" }, name),
    quiet(`Asked “${question}”. Twin ${percent(twin)}, CPS ${percent(cps)}, weight ${weight.toFixed(2)}.`));
}

function votes(voters) {
  return [
    el("ul", { className: "voters" }, voters.map(voter)),
    quiet("Twin: how surely that question asks the same as yours. CPS: how alike the two products are, " +
      "for this question. Weight: how much that answer counts, which grows with both."),
  ];
}

export function answerReasons({ name, source, p_yes: yes, sensitive, voters, evidence }) {
  const belief = yes === null ? "" : `Belief in yes: ${percent(yes)}.`;
  const groups = evidence.map((group) =>
    el("li", {}, el("b", { className: group.stance }, `${group.count} × ${group.stance}: `), group.spoken,
      group.question && el("span", { className: "quiet" }, ` (asked: ${group.question})`)));
  return el("div", {},
    name && el("h3", {}, name),
    el("p", {}, el("b", {}, `${SOURCES[source]}. `), belief, sensitive && "Sensitive: never a bare yes or no."),
    belief && bar(belief, ["yes", yes], ["no", 1 - yes]),
    voters.length > 0 && votes(voters),
    el("ul", {}, groups));
}

export function searchReasons({ kind, name, features, audience, options, avoid, bounds = [], on_sale: onSale, order }) {
  const parts = [
    ["Kind", kind], ["Brand or name", name], ["Ranked by", features], ["For", audience],
    ["In stock in", options?.join(", ")], ["Listed as free of", avoid?.join(", ")],
    ...bounds.map(([measure, isUpper, amount, words]) => [`${isUpper ? "Highest" : "Lowest"} ${measure}`, words || amount]),
    ["On sale", onSale && "yes"], ["First", ORDERS[order]],
  ];
  const items = parts.filter(([, value]) => value).map(([label, value]) => el("li", {}, `${label}: `, el("b", {}, value)));
  return el("div", {}, el("p", {}, "The search was understood as:"), el("ul", {}, items));
}
