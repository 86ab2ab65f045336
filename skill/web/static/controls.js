// The controls that the console's tabs share.
import { api, el, quiet, remembered, row } from "./common.js";

const SPEAKERS = { shop: "The shop", owner: "An owner", similar: "On a similar product", review: "A review" };

// Gives a place for an item's messages, and a wrapper that reports an action's failure there.
export function messages() {
  const place = el("div", { className: "messages" });
  const say = (...parts) => place.replaceChildren(el("div", { role: "status" }, ...parts));
  const reporting = (action) => async (event) => {
    event?.preventDefault();
    place.querySelector("[role=alert]")?.remove();
    try {
      await action();
    } catch (error) {
      place.replaceChildren(el("p", { className: "flag", role: "alert" }, error.message));
    }
  };
  return { place, say, reporting };
}

export const correct = (...corrections) => api("/console/corrections", corrections);

export function draftInput(key, properties) {
  const input = el("input", { type: "text", ...properties });
  input.value = remembered.get(key) ?? input.value;
  input.addEventListener("input", () => remembered.set(key, input.value));
  return Object.assign(input, { forget: () => remembered.set(key, null) });
}

// An answer, a review or a line, which can be hidden from shoppers and shown again.
export function statement({ speaker, product, text, hidden = false }) {
  const { place, reporting } = messages();
  const words = el("span", { className: "grow" }, el("span", { className: "quiet" }, `${SPEAKERS[speaker] ?? "The listing"}: `), text);
  const toggle = el("button", { hidden: speaker === "title" });
  function draw() {
    toggle.textContent = hidden ? "Show again" : "Hide";
    words.classList.toggle("struck", hidden);
  }
  toggle.onclick = reporting(async () => {
    await correct({ product, text, hidden: !hidden });
    hidden = !hidden;
    draw();
  });
  draw();
  return el("div", { className: "statement" }, row(words, toggle), place);
}

// `target` gives the product or category, and the question, when they are needed.
export function answerForm(key, target, { answer = "", onsaved = () => {} } = {}) {
  const { place, say, reporting } = messages();
  const input = draftInput(`answer ${key}`, { value: answer, ariaLabel: "Your answer", placeholder: "Your answer, as it should be said" });
  const given = () => ({ ...target(), answer: input.value });
  let latest = 0;
  input.oninput = reporting(async () => {
    const mine = ++latest;
    const preview = input.value.trim() && api("/console/preview", { question: "any", answer: input.value });
    await Promise.allSettled([preview]);
    if (mine === latest) say(preview && `Shoppers will hear: “${(await preview).spoken}”`);
  });
  const onsubmit = reporting(async () => {
    latest++;
    const saved = given();
    const { spoken, replaced, contradictions } = await api("/console/answers", saved);
    input.forget();
    const undo = reporting(async () => {
      await correct({ ...saved, answer: "" }, ...replaced);
      say("Undone.");
    });
    say(`Saved. The skill now says: “${spoken}” `, el("button", { type: "button", onclick: undo }, "Undo"),
      replaced.map((old) => quiet(`This replaces your answer to “${old.question}”: ${old.answer}`)),
      contradictions.length > 0 && el("p", { className: "flag" }, "These say otherwise:"),
      contradictions.map(statement));
    onsaved();
  });
  return el("div", {}, el("form", { className: "row", onsubmit }, input, el("button", {}, "Save")), place);
}

export const questionItem = (scope, question, note) =>
  el("div", { className: "item" },
    el("div", {}, el("b", {}, question), " ", el("span", { className: "quiet" }, note)),
    answerForm(JSON.stringify([scope, question]), () => ({ ...scope, question })));

export const productLink = ({ product, label }) =>
  product ? el("a", { href: `#Product/${encodeURIComponent(product)}` }, label) : label;

// A section that is filled when its slow request returns.
export function later(title, load) {
  const { place, reporting } = messages();
  const body = el("div", {}, quiet("Working it out…"));
  reporting(async () => body.replaceChildren(...(await load().finally(() => body.replaceChildren()))))();
  return el("section", {}, el("h2", {}, title), body, place);
}
