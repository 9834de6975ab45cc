// @ts-check
"use strict";

const form = /** @type {HTMLFormElement} */ (document.getElementById("filters"));
const findings = /** @type {HTMLDetailsElement[]} */ ([...document.querySelectorAll(".finding")]);
const headlines = findings.map((finding) => (finding.firstElementChild?.textContent ?? "").toLowerCase());
const counts = /** @type {HTMLButtonElement[]} */ ([...document.querySelectorAll("nav button")]);

/** @param {string} id */
const field = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @param {HTMLButtonElement} button */
const fieldOf = (button) => field(button.closest("ul")?.dataset.filter ?? "");

function filter() {
  const words = field("text").value.toLowerCase().split(/\s+/);
  const chosen = ["rule", "folder", "severity"].map((id) => [id, field(id).value]).filter(([, value]) => value);
  let shown = 0;
  findings.forEach((finding, i) => {
    finding.hidden = chosen.some(([id, value]) => finding.dataset[id] !== value) || words.some((word) => !headlines[i].includes(word));
    shown += Number(!finding.hidden);
  });
  field("shown").textContent = `Showing ${shown} of ${findings.length}`;
  for (const button of counts) {
    button.setAttribute("aria-pressed", String(fieldOf(button).value === button.value));
  }
}

/** @param {number} step */
function move(step) {
  const shown = findings.filter((finding) => !finding.hidden);
  const at = shown.findIndex((finding) => finding.contains(document.activeElement));
  shown[at < 0 ? 0 : at + step]?.querySelector("summary")?.focus();
}

form.addEventListener("input", filter);
form.addEventListener("change", filter);
form.addEventListener("reset", () => setTimeout(filter));
form.addEventListener("submit", (event) => {
  event.preventDefault();
  move(1);
});
for (const button of counts) {
  button.addEventListener("click", () => {
    fieldOf(button).value = fieldOf(button).value === button.value ? "" : button.value;
    filter();
  });
}
document.addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
  /** @type {Record<string, () => void>} */
  const actions = { "/": () => field("text").focus(), j: () => move(1), k: () => move(-1) };
  if (!isTyping && !event.ctrlKey && !event.metaKey && !event.altKey && Object.hasOwn(actions, event.key)) {
    event.preventDefault();
    actions[event.key]();
  }
});
filter();
