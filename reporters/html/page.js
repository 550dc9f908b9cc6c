"use strict";

const form = document.getElementById("filters");
const fields = form.elements;

// Reading the text of a thousand models takes a while, so it waits for the first search.
const texts = new Map();
function holds(element, words) {
  if (!element) return false;
  if (!texts.has(element)) texts.set(element, element.textContent.toLowerCase());
  return words.every((word) => texts.get(element).includes(word));
}

const models = [...document.querySelectorAll(".model")].map((element) => ({
  element,
  startsOpen: element.open,
  path: element.querySelector("h2"),
  inventory: element.querySelector(".inventory"),
  findings: [...element.querySelectorAll("article")],
}));

// An article also stands for the findings that are folded into it.
const countOf = (findings) => findings.reduce((sum, finding) => sum + Number(finding.dataset.count), 0);
const allFindings = countOf(models.flatMap((model) => model.findings));

function applyFilters() {
  const words = fields.text.value.toLowerCase().split(/\s+/).filter(Boolean);
  const rule = fields.rule.value;
  const onlySecurity = fields.security?.checked ?? false;
  const hidesSeverity = form.querySelector("[type=checkbox]:not([name=security], :checked)") !== null;
  const narrowsFindings = rule !== "" || onlySecurity || hidesSeverity;
  const isFiltered = narrowsFindings || words.length > 0;
  const wanted = new Set([...form.querySelectorAll("[type=checkbox]:checked")].map((box) => box.name));

  const shown = [];
  let shownFindings = 0;
  for (const model of models) {
    const isNamed = words.length === 0 || holds(model.path, words);
    for (const finding of model.findings) {
      const isOfKind = wanted.has(finding.dataset.severity) && (rule === "" || finding.dataset.rule === rule);
      const isWanted = isOfKind && (!onlySecurity || "security" in finding.dataset);
      finding.hidden = !(isWanted && (isNamed || holds(finding, words)));
    }
    const count = countOf(model.findings.filter((finding) => !finding.hidden));
    model.element.hidden = count === 0 && (narrowsFindings || !(isNamed || holds(model.inventory, words)));
    if (!model.element.hidden) shown.push(model);
    shownFindings += count;
  }
  for (const model of shown) model.element.open = isFiltered ? shown.length <= 10 : model.startsOpen;
  fields.status.value = isFiltered
    ? `${shownFindings} of ${allFindings} findings, ${shown.length} of ${models.length} files`
    : "";
}

form.addEventListener("input", applyFilters);
form.addEventListener("submit", (event) => event.preventDefault());
for (const link of document.querySelectorAll("#security a")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    fields.rule.value = fields.rule.value === link.dataset.rule ? "" : link.dataset.rule;
    applyFilters();
  });
}
form.hidden = models.length === 0;

// Paper cannot be clicked.
addEventListener("beforeprint", () => {
  for (const details of document.querySelectorAll("details")) details.open = true;
});
