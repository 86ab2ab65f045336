const PATIENCE = 30_000;

// Text reaches the page only as text nodes, never as HTML.
export function el(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

export const $ = (id) => document.getElementById(id);
export const quiet = (...text) => el("p", { className: "quiet" }, ...text);
export const row = (...children) => el("div", { className: "row" }, ...children);
export const percent = (share) => `${Math.round(100 * share)}%`;

export async function api(path, body, patience = PATIENCE) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  let response, result;
  try {
    response = await fetch(path, { ...(body === undefined ? {} : post), signal: AbortSignal.timeout(patience) });
    result = await response.json();
  } catch {
    throw new Error("Shelftalk is not answering. Check that “shelftalk serve” is running, then try again.");
  }
  if (!response.ok) throw new Error(result.error);
  return result;
}

// What outlives a reload, or a visit to the other page, in this browser tab.
export const remembered = {
  get: (key) => JSON.parse(sessionStorage.getItem(key)),
  set: (key, value) => sessionStorage.setItem(key, JSON.stringify(value)),
};

export function speak(text, lang = "en-US") {
  window.speechSynthesis?.cancel();
  window.speechSynthesis?.speak(Object.assign(new SpeechSynthesisUtterance(text), { lang }));
}

export function bar(label, ...parts) {
  const pieces = parts.map(([className, share]) => {
    const piece = el("div", { className });
    piece.style.width = `${100 * share}%`;
    return piece;
  });
  return el("div", { className: "bar", role: "img", ariaLabel: label }, pieces);
}

export const SOURCES = {
  own_answers: "Its Q&A, or the shop’s answers",
  listing: "Its listing",
  reviews: "Its reviews",
  similar_products: "Similar products",
  none: "No answer",
};
