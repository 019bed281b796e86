const table = document.querySelector("#students");
const rows = [...table.tBodies[0].rows];
const search = document.querySelector("#search");
const showAll = document.querySelector("#show-all");
const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const texts = new Map(rows.map((row) => [row, plain(row.dataset.words)]));
let chosen = null; // the bar whose students are shown

function filter() {
  const words = plain(search.value).split(/[\s,]+/);
  for (const row of rows) {
    const fits = !chosen || row.dataset.bars.split(" ").includes(chosen.dataset.bar);
    row.hidden = !(fits && words.every((word) => texts.get(row).includes(word)));
  }
  const count = rows.filter((row) => !row.hidden).length;
  const reason = chosen ? `${chosen.title}: ` : "";
  document.querySelector("#count").textContent = `${reason}${count} of ${rows.length} students`;
  showAll.hidden = count === rows.length;
}

function choose(bar) {
  chosen = bar;
  search.value = "";
  filter();
}

function sort(heading) {
  const sign = heading.ariaSort === "ascending" ? -1 : 1;
  const collator = new Intl.Collator(undefined, { numeric: true });
  const value = (row) => row.cells[heading.cellIndex].textContent.trim();
  const compare = heading.classList.contains("number") ? (a, b) => a - b : collator.compare;
  // Empty cells go last, whichever way the rest go.
  rows.sort((a, b) => !value(a) - !value(b) || sign * compare(value(a), value(b)));
  table.tBodies[0].append(...rows);
  for (const other of table.tHead.rows[0].cells) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
}

search.oninput = filter;
showAll.onclick = () => choose(null);
for (const bar of document.querySelectorAll("[data-bar]")) bar.onclick = () => choose(bar);
for (const heading of table.tHead.rows[0].cells) heading.onclick = () => sort(heading);
onbeforeprint = () => document.querySelectorAll("details").forEach((one) => (one.open = true));
filter();
