import { $, el } from "./common.js";
import { answers } from "./answers.js";
import { inbox } from "./inbox.js";
import { overview } from "./overview.js";
import { productPage } from "./product.js";
import { products } from "./products.js";

const TABS = { Products: products, Inbox: inbox, Answers: answers, Overview: overview };

async function open() {
  const hash = location.hash;
  const [name, product] = hash.slice(1).split("/");
  const tab = Object.hasOwn(TABS, name) ? name : "Products";
  for (const button of $("tabs").children) button.ariaPressed = String(button.textContent === tab);
  const loading = product ? productPage(decodeURIComponent(product)) : TABS[tab]();
  const view = await loading.catch((error) => [el("p", { className: "flag", role: "alert" }, error.message)]);
  if (hash === location.hash) $("view").replaceChildren(...view);
}

$("tabs").append(...Object.keys(TABS).map((name) => el("button", { onclick: () => (location.hash = name) }, name)));
window.onhashchange = open;
open();
