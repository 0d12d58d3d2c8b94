"use strict";
const byId = (id) => document.getElementById(id);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const claims = all("article.claim");
const search = byId("search");
const verdictFilter = byId("verdict-filter");
const exercising = () => document.body.classList.contains("exercising");

// Folding accents and mathematical alphabets lets "holder" find "Hölder".
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const textOf = (claim, parts) => folded(all(parts, claim).map((part) => part.textContent).join(" "));

function matches(claim, words) {
  const wanted = verdictFilter.value;
  const { verdict, passed } = claim.dataset;
  if (wanted === "failed" ? passed === "true" : wanted && wanted !== verdict) return false;
  if (!words.length) return true;
  // A search for "refuted" must not give away an exercise.
  const parts = exercising()
    ? ":scope > .statement"
    : ":scope > header, .origin, :scope > .statement, .reading, .notes, .verdict, .message";
  const text = textOf(claim, parts);
  return words.every((word) => text.includes(word));
}

function update() {
  const words = folded(search.value).split(/\s+/).filter(Boolean);
  const filtering = words.length > 0 || verdictFilter.value !== "";
  document.body.classList.toggle("filtering", filtering);
  for (const claim of claims) claim.hidden = !matches(claim, words);
  for (const section of all(".lecture, .topic")) {
    section.hidden = filtering && !section.querySelector("article.claim:not([hidden])");
  }
  const shown = claims.filter((claim) => !claim.hidden).length;
  const marked = all("[data-right]");
  const right = marked.filter((claim) => claim.dataset.right === "true").length;
  byId("status-line").textContent = [
    filtering ? `${shown} of ${claims.length} claims` : "",
    exercising() ? `${right} of ${marked.length} guesses right` : "",
  ].filter(Boolean).join("; ");
}

function filterChanged() {
  update();
  const results = byId("claims");
  if (results.getBoundingClientRect().top < 0) results.scrollIntoView();
}

const TRUTH = { proved: "true", supported: "true", refuted: "false", contradicted: "false" };

function reveal(claim, guess) {
  const truth = TRUTH[claim.dataset.verdict];
  const feedback = claim.querySelector(".feedback");
  feedback.textContent = truth ? "" : "The check did not settle this one.";
  if (truth && guess !== "skip") {
    claim.dataset.right = guess === truth;
    feedback.textContent = `You said ${guess}: ${guess === truth ? "right" : "wrong"}.`;
  }
  claim.classList.add("revealed");
  // The button that had the focus is gone.
  feedback.focus({ preventScroll: true });
  update();
}

function toggle(id, pressed, apply) {
  const button = byId(id);
  button.setAttribute("aria-pressed", pressed);
  button.addEventListener("click", () => {
    pressed = !pressed;
    button.setAttribute("aria-pressed", pressed);
    apply(pressed);
  });
}

toggle("dark-theme", matchMedia("(prefers-color-scheme: dark)").matches, (dark) => {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
});
toggle("unfold-all", false, (open) => {
  for (const fold of all(".claim details")) fold.open = open;
});
toggle("exercise-mode", false, (on) => {
  document.body.classList.toggle("exercising", on);
  verdictFilter.value = "";
  for (const claim of claims) {
    claim.classList.remove("revealed");
    delete claim.dataset.right;
  }
  update();
});

// A link must work even when the filter has hidden its target.
function showTarget(hash) {
  const target = byId(decodeURIComponent(hash.slice(1)));
  if (target && !target.checkVisibility()) {
    search.value = verdictFilter.value = "";
    update();
    target.scrollIntoView();
  }
}

document.addEventListener("click", ({ target }) => {
  const guess = target.closest("[data-guess]");
  if (guess) reveal(guess.closest(".claim"), guess.dataset.guess);
  const link = target.closest('a[href^="#"]');
  if (link) showTarget(link.hash);
});
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.matches("input, select")) {
    event.preventDefault();
    search.focus();
  }
});
addEventListener("hashchange", () => showTarget(location.hash));
search.addEventListener("input", filterChanged);
verdictFilter.addEventListener("change", filterChanged);

// Without a script the report still reads; only the controls are missing.
document.querySelector(".toolbar").hidden = false;
if (new URLSearchParams(location.search).has("exercise")) byId("exercise-mode").click();
