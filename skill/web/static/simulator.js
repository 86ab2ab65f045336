import { $, api, el, remembered, speak } from "./common.js";
import { answerReasons, searchReasons } from "./reasons.js";

const ALEXA_WAITS = 8000;
const KEPT_LINES = 200;
const NOTHING_SHOWN = { screen: null, titles: [], reasons: [], query: null };

let state = remembered.get("conversation") ?? { attributes: null, locale: "en-US", log: [], ...NOTHING_SHOWN };
let isWaiting = false;

const unescaped = (text) => text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
// The second click of a double click may land on a button that the first one drew.
const button = (label, act) => el("button", { onclick: (event) => event.detail > 1 || act() }, label);

function qrCode({ path, scale }) {
  const canvas = el("canvas", { width: 200, height: 200, role: "img", ariaLabel: "QR code of the link" });
  const pen = canvas.getContext("2d");
  pen.fillStyle = "white";
  pen.fillRect(0, 0, 200, 200);
  pen.scale(2 * scale, 2 * scale);
  pen.stroke(new Path2D(path));
  return canvas;
}

// Product images are left out: the page makes no outside requests.
function screenParts(screen) {
  if (!screen) return [el("h3", {}, "Shelf Talk")];
  return [
    el("h3", {}, unescaped(screen.title)),
    el("p", { className: `verdict ${screen.verdict.toLowerCase().split(" ").at(-1)}` }, screen.verdict),
    ...screen.lines.map((line) => el("p", {}, unescaped(line))),
    ...(screen.code ? [qrCode(screen.code)] : []),
    ...screen.choices.map(({ place, id, name }) =>
      button(`${place}. ${unescaped(name)}`, () => send({ touch: decodeURIComponent(id) }, `(touches ${unescaped(name)})`))),
  ];
}

// On a device, Alexa takes over, reads the price, and then hands the shopper back.
function handOverButtons(token) {
  const endings = { "Alexa adds it": "", "Amazon cannot sell it": "ItemNotEligible", "Amazon fails": "InternalError" };
  return Object.entries(endings).map(([label, error]) => button(label, () => send({ resume: token, error }, `(${label})`)));
}

function hints({ product, asked, results, awaited }) {
  if (awaited === "option") return [];
  if (asked) return ["why", "what else do people say", "which products", "add it to my cart"];
  if (product) return ["tell me about it", "how much is it", "go back"];
  return results ? ["the first one", "the cheaper one", "next"] : ["what do you sell", "help"];
}

function draw() {
  const { log, screen, titles, reasons, query, token, attributes } = state;
  const marked = (words) => words.flatMap(({ before, word, tag }) => [before, el("span", { className: tag }, word)]);
  const suggested = hints(attributes ?? {}).map((text) => button(text, () => send({ text })));
  $("hints").replaceChildren(...(token ? handOverButtons(token) : suggested));
  $("screen").replaceChildren(...screenParts(screen));
  $("titles").replaceChildren(...titles.map((words) => el("p", {}, marked(words))));
  $("titles-panel").hidden = !titles.length;
  $("why").replaceChildren(...(query ? [searchReasons(query)] : reasons.map(answerReasons)));
  $("why-panel").hidden = !(query || reasons.length);
  $("raw").textContent = state.raw ?? "";
  // Only new lines are added, so that a screen reader reads each once.
  $("log").append(...log.slice($("log").children.length).map(([className, text]) => el("p", { className }, text)));
  $("log").scrollTop = $("log").scrollHeight;
  remembered.set("conversation", { ...state, log: log.slice(-KEPT_LINES) });
}

function take({ speech, request, response, attributes, titles, reasons, query }) {
  const { directives = [], card } = response.response;
  const link = card && (card.content ?? card.text).split("\n")[1];
  const token = directives.find((directive) => directive.uri)?.token;
  const screen = directives.find((directive) => directive.datasources)?.datasources.screen;
  if (speech) state.log.push(["skill", speech]);
  if (speech && $("aloud").checked) speak(speech, state.locale);
  if (link) state.log.push(["quiet", `Card in the Alexa app: ${link}`]);
  if (!attributes) state.log.push(["quiet", token ? "Alexa takes over. Choose how that ends." : "The session has ended."]);
  const shown = screen ? { screen, titles, reasons, query } : query || reasons.length ? { reasons, query } : {};
  const isOver = !attributes || request.session.new;
  state = { ...state, ...(isOver ? NOTHING_SHOWN : {}), ...shown, attributes, token, raw: JSON.stringify({ request, response }, null, 2) };
}

// One turn at a time, as each needs the session that the last one left. Tells whether it was taken.
async function send(action, shown = action.text) {
  if (isWaiting) return false;
  isWaiting = true;
  try {
    const turn = await api("/talk", { ...action, attributes: state.attributes, locale: state.locale }, ALEXA_WAITS);
    if (shown) state.log.push(["shopper", shown]);
    take(turn);
    return true;
  } catch (error) {
    state.log.push(["quiet", error.message]);
    return false;
  } finally {
    isWaiting = false;
    draw();
    $("words").focus({ preventScroll: true });
  }
}

function restart() {
  state = { attributes: null, locale: $("locale").value, log: [], ...NOTHING_SHOWN };
  $("log").replaceChildren();
  send({});
}

$("form").onsubmit = async (event) => {
  event.preventDefault();
  const text = $("words").value;
  if (text.trim() && (await send({ text })) && $("words").value === text) $("words").value = "";
};
$("restart").onclick = $("locale").onchange = restart;

const Recognition = window.SpeechRecognition ?? window.webkitSpeechRecognition;
$("microphone").hidden = !Recognition;
$("microphone").onclick = () => {
  window.speechSynthesis?.cancel();
  Object.assign(new Recognition(), {
    lang: state.locale,
    onstart: () => ($("microphone").ariaPressed = "true"),
    onend: () => ($("microphone").ariaPressed = "false"),
    onerror(event) {
      state.log.push(["quiet", `The browser could not listen (${event.error}). You can type instead.`]);
      draw();
    },
    onresult: (event) => send({ text: event.results[0][0].transcript }),
  }).start();
};

$("locale").value = state.locale;
if (state.log.length) draw();
else restart();
