"use strict";

const collator = new Intl.Collator("en", { numeric: true });

// Empty cells go last in either direction.
function sortRows(table, header) {
  const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  clearSort(table);
  header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const numeric = header.classList.contains("n");
  const body = table.querySelector("tbody");
  const rows = Array.from(body.rows, (row) => {
    const text = row.cells[header.cellIndex].textContent.trim();
    return { row, text, number: Number(text.replaceAll(",", "")) };
  });
  rows.sort((a, b) => !a.text - !b.text ||
    sign * (numeric ? a.number - b.number : collator.compare(a.text, b.text)));
  body.replaceChildren();
  for (const { row } of rows) body.append(row);
}

function clearSort(table) {
  table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
}

// Keeps the rows that hold every word. Commas in positions do not count.
function filterRows(table) {
  const plain = (text) => text.toLowerCase().replaceAll(",", "");
  const words = plain(table.querySelector("input").value).split(/\s+/);
  const rows = Array.from(table.querySelector("tbody").rows);
  for (const row of rows) {
    const text = plain(Array.from(row.cells, (c) => c.textContent).join(" "));
    row.hidden = !words.every((word) => text.includes(word));
  }
  const shown = rows.filter((row) => !row.hidden).length;
  table.querySelector("output").textContent =
    `${shown.toLocaleString("en")} of ${rows.length.toLocaleString("en")}`;
}

// The inverse of pack_text() in R.
async function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (c) => c.charCodeAt(0));
  const stream = new Blob([bytes]).stream()
    .pipeThrough(new DecompressionStream("deflate"));
  return (await new Response(stream).text()).split("\f");
}

const dialog = document.querySelector("dialog");

// The address names the open region, so it can be shared, and Back closes it.
async function showRegion() {
  if (!/^#region-\d+$/.test(location.hash)) return dialog.close();
  const page = document.querySelector(location.hash);
  const [name, figure, rows] = await unpack(page.textContent);
  const table = dialog.querySelector(".table");
  dialog.querySelector("h2").textContent = name;
  dialog.querySelector("figure").innerHTML = figure;
  table.querySelector("tbody").innerHTML = rows;
  table.querySelector("input").value = "";
  table.hidden = !rows;
  clearSort(table);
  filterRows(table);
  if (!dialog.open) dialog.showModal();
}

for (const table of document.querySelectorAll(".table")) {
  table.querySelector("input").oninput = () => filterRows(table);
  for (const header of table.querySelectorAll("th")) {
    header.onclick = () => sortRows(table, header);
  }
  filterRows(table);
}

if (dialog) {
  dialog.onclose = () => {
    if (location.hash.startsWith("#region-")) history.replaceState(null, "", "#");
  };
  window.onhashchange = showRegion;
  showRegion();
}
