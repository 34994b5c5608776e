// Uses the page as a reader would, and says what it shows.
/* global say */
const all = (selector) => [...document.querySelectorAll(selector)];
const one = (selector) => document.querySelector(selector);
const ids = () => all("#bugs tr[data-verdict]").map((row) => row.cells[0].textContent);
const texts = (selector) => all(selector).map((node) => node.textContent.trim()).join(" | ");

function enter(name, value) {
  one(`#filter-${name}`).value = value;
  one(`#filter-${name}`).dispatchEvent(new Event("input", { bubbles: true }));
}

say("shown:", texts("#shown"));
say("plots:", all("svg polyline").length, /NaN|Infinity/.test(all("polyline").map((line) => line.getAttribute("points"))));
if (ids().length) {
  say("axes:", all("svg text").map((node) => node.textContent).filter((text) => /[a-z]/.test(text)).join(" | "));
  for (const key of ["hits", "hits", "id", "id", "id"]) {
    one(`th[data-key=${key}] button`).click();
    say(`by ${key}:`, one(`th[data-key=${key}]`).getAttribute("aria-sort"), ...ids().slice(0, 3));
  }
  for (const [name, value] of [["text", "CASE 12"], ["verdict", "crash"], ["pass", "sroa"], ["status", "reported"]]) {
    enter(name, value);
    say(`with ${name}:`, ids().length, ...ids().slice(0, 3));
  }
  one("#filter-clear").click();
  say("cleared:", ids().length);
  for (const id of [1, 2, 3]) one(`#bug-${id} button`).click();
  say("open:", all(".details:not([hidden])").length);
  say("guilty before:", texts("#details-1 td.code.guilty:nth-child(2)"));
  say("guilty after:", texts("#details-1 td.code.guilty:nth-child(4)"));
  say("diagnostic:", texts("#details-3 td.code.guilty"));
  say("title:", texts("#bug-1 button"));
  say("links:", all("a").map((link) => link.href).join(" "));
  say("text link:", texts("#details-2 .quiet"));
  say("injected:", all("img, b").length, window.injected === true);
  one("#bug-1 button").click();
  say("open:", all(".details:not([hidden])").length);
}
