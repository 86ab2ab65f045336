import { $, SOURCES, api, bar, el, speak } from "./common.js";

let attributes = null;
let turns = Promise.resolve();

const percent = (share) => `${Math.round(100 * share)}%`;
const unescaped = (text) => text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");

function log(className, text) {
  $("log").append(el("p", { className }, text));
  $("log").scrollTop = $("log").scrollHeight;
}

// Product images are left out: the page makes no outside requests.
function showScreen(screen) {
  const choices = screen.choices.map(({ place, name }) =>
    el("button", { onclick: () => send({ touch: place }, `(touches ${unescaped(name)})`) }, `${place}. ${unescaped(name)}`),
  );
  $("screen").replaceChildren(
    el("h3", {}, unescaped(screen.title)),
    el("p", { className: "verdict" }, screen.verdict),
    ...screen.lines.map((line) => el("p", {}, unescaped(line))),
    ...choices,
  );
}

function showTitles(titles) {
  const marked = (words) => words.flatMap(({ before, word, tag }) => [before, el("span", { className: tag }, word)]);
  $("titles").replaceChildren(...titles.map((words) => el("p", {}, marked(words))));
  $("titles-panel").hidden = false;
}

function voterTable(voters) {
  const head = ["Similar product", "Twin question", "Twin", "CPS", "Weight", "Said"];
  const rows = voters.map((voter) =>
    el("tr", {},
      [voter.name, voter.question, ...[voter.twin, voter.cps, voter.weight].map((n) => n.toFixed(2))].map((cell) => el("td", {}, cell)),
      el("td", { className: voter.stance }, voter.stance)),
  );
  return el("table", {}, el("tr", {}, head.map((name) => el("th", {}, name))), rows);
}

function showReasons({ source, p_yes: yes, sensitive, voters, evidence }) {
  const belief = yes === null ? "" : `Belief in yes: ${percent(yes)}.`;
  const groups = evidence.map((group) =>
    el("li", {}, el("b", { className: group.stance }, `${group.count} × ${group.stance}: `), group.text,
      group.question && el("span", { className: "quiet" }, ` (asked: ${group.question})`)),
  );
  $("why").replaceChildren(
    el("div", {},
      el("p", {}, el("b", {}, `${SOURCES[source]}. `), belief, sensitive && "Sensitive: never a bare yes or no."),
      belief && bar(belief, ["yes", yes], ["no", 1 - yes]),
      voters.length > 0 && voterTable(voters),
      el("ul", {}, groups)),
  );
}

function hints({ product, question, results } = {}) {
  if (question) return ["why", "what else do people say", "which products", "add it to my cart"];
  if (product) return ["tell me about it", "how much is it", "go back"];
  return results ? ["the first one", "the cheaper one", "next"] : ["what do you sell", "help"];
}

function show(turn) {
  const { directives = [], card } = turn.response.response;
  attributes = turn.attributes;
  if (turn.speech) log("skill", turn.speech);
  if (turn.speech && $("aloud").checked) speak(turn.speech, $("locale").value);
  const link = card && (card.content ?? card.text).split("\n")[1];
  if (link) log("quiet", `Card in the Alexa app: ${link}`);
  const handOver = directives.find((directive) => directive.uri);
  if (!attributes) log("quiet", handOver ? "On a real device, Alexa now confirms the cart." : "The session has ended.");
  const drawn = directives.find((directive) => directive.datasources);
  if (drawn) showScreen(drawn.datasources.screen);
  if (turn.titles.length) showTitles(turn.titles);
  if (turn.reasons) showReasons(turn.reasons);
  if (drawn) $("why-panel").hidden = !turn.reasons;
  $("hints").replaceChildren(...hints(attributes ?? {}).map((text) => el("button", { onclick: () => send({ text }) }, text)));
  $("raw").textContent = JSON.stringify({ request: turn.request, response: turn.response }, null, 2);
}

// One turn at a time, as each needs the session that the last one left.
function send(action, shown = action.text) {
  turns = turns
    .then(() => shown && log("shopper", shown))
    .then(() => api("/talk", { ...action, attributes, locale: $("locale").value }))
    .then(show, (error) => log("quiet", `The request failed: ${error.message}`));
  $("words").focus({ preventScroll: true });
}

$("form").onsubmit = (event) => {
  event.preventDefault();
  if ($("words").value.trim()) send({ text: $("words").value });
  $("words").value = "";
};
$("locale").onchange = () => send({});

const Recognition = window.SpeechRecognition ?? window.webkitSpeechRecognition;
$("microphone").hidden = !Recognition;
$("microphone").onclick = () => {
  window.speechSynthesis?.cancel();
  Object.assign(new Recognition(), {
    lang: $("locale").value,
    onstart: () => ($("microphone").ariaPressed = "true"),
    onend: () => ($("microphone").ariaPressed = "false"),
    onerror: (event) => log("quiet", `The browser could not listen (${event.error}). You can type instead.`),
    onresult: (event) => send({ text: event.results[0][0].transcript }),
  }).start();
};

send({});
