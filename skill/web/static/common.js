// Text reaches the page only as text nodes, never as HTML.
export function el(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

export const $ = (id) => document.getElementById(id);

export async function api(path, body) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(path, body === undefined ? {} : post);
  const result = await response.json();
  if (!response.ok) throw new Error(result.error);
  return result;
}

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
  own_answers: "Its own Q&A",
  listing: "Its listing",
  reviews: "Its reviews",
  similar_products: "Similar products",
  none: "No answer",
};
