const table = document.querySelector("#students table");
const rows = [...table.tBodies[0].rows];
const headers = [...table.tHead.rows[0].cells];
const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const searchable = rows.map((row) => folded(`${row.textContent} ${row.dataset.aliases}`));

function search(query) {
  const words = folded(query).split(/\s+/);
  rows.forEach((row, index) => {
    row.hidden = !words.every((word) => searchable[index].includes(word));
  });
  const shown = rows.filter((row) => !row.hidden).length;
  document.querySelector("#shown").textContent = `${shown} of ${rows.length}`;
}

function sortBy(header) {
  const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  headers.forEach((other) => other.removeAttribute("aria-sort"));
  header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const compare = header.classList.contains("number") ? (a, b) => a - b : collator.compare;
  const keyed = rows.map((row) => [row.cells[header.cellIndex].textContent.trim(), row]);
  // Empty cells go last in both directions.
  keyed.sort(([a], [b]) => (a && b ? sign * compare(a, b) : !a - !b));
  // Moving rows out of the live table one by one is slow for a large class.
  table.tBodies[0].replaceChildren();
  keyed.forEach(([, row]) => table.tBodies[0].append(row));
}

headers.forEach((header) => header.addEventListener("click", () => sortBy(header)));
document.querySelector("#search").addEventListener("input", (event) => search(event.target.value));
