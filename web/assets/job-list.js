// Selecting many jobs. Without it, the boxes still work one by one.

function boxes() {
  return [...document.querySelectorAll("input[name^='job.']")].filter((box) => box instanceof HTMLInputElement);
}

/** The box for the jobs on all pages, if there are several. */
function allMatches() {
  const box = document.getElementById("all-matches");
  return box instanceof HTMLInputElement ? box : undefined;
}

function showSelection() {
  const all = boxes();
  const count = all.filter((box) => box.checked).length;
  const master = document.getElementById("select-all");
  if (master instanceof HTMLInputElement) {
    master.checked = count > 0 && count === all.length;
    master.indeterminate = count > 0 && count < all.length;
  }
  const everywhere = allMatches();
  const total = everywhere?.checked ? everywhere.dataset["count"] : undefined;
  document.getElementById("selected")?.replaceChildren(total ?? String(count));
}

document.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement)) {
    return;
  }
  const everywhere = allMatches();
  const choosesAll = target.id === "select-all" || (target === everywhere && target.checked);
  if (choosesAll) {
    boxes().forEach((box) => (box.checked = target.checked));
  }
  if (everywhere && target !== everywhere) {
    everywhere.checked = choosesAll && target.checked;
  }
  showSelection();
});

// An update may drop a row or give its box to another job, so the ticks follow the jobs' names.
/** @type {Set<string>} */
let ticked = new Set();
let wasAll = false;
let filters = "";
const filtersNow = () => document.querySelector("#bulk [name=next]")?.getAttribute("value") ?? "";
document.addEventListener("htmx:before:swap", () => {
  [wasAll, filters] = [allMatches()?.checked ?? false, filtersNow()];
  ticked = new Set(boxes().flatMap((box) => (box.checked ? [box.name] : [])));
});
document.addEventListener("htmx:after:swap", () => {
  // Other filters match other jobs, which nobody has chosen.
  const isAll = wasAll && filters === filtersNow();
  boxes().forEach((box) => (box.checked = isAll || ticked.has(box.name)));
  const everywhere = allMatches();
  if (everywhere) {
    everywhere.checked = isAll;
  }
  showSelection();
});

// Going back restores the ticks without a change event.
window.addEventListener("pageshow", showSelection);
