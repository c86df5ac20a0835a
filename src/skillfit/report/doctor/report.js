// Sorts and filters the table of packages. Each package is one tbody, so its detail row moves with it.
for (const table of document.querySelectorAll(".sf-doctor table.packages")) {
  const packages = [...table.tBodies]; // in rank order, which settles ties
  const headings = [...table.tHead.rows[0].cells];
  const byName = new Intl.Collator(undefined, { numeric: true }).compare;

  headings.forEach((heading, column) => {
    const value = (entry) => entry.rows[0].cells[column].dataset.value;
    const compare = column === 0 ? byName : (one, other) => one - other;
    heading.querySelector("button").addEventListener("click", () => {
      const before = heading.getAttribute("aria-sort");
      const ascending = before === "none" ? column === 0 : before === "descending";
      for (const other of headings) other.setAttribute("aria-sort", "none");
      heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
      const sorted = [...packages].sort((one, other) => (ascending ? 1 : -1) * compare(value(one), value(other)));
      for (const entry of sorted) table.append(entry);
    });
  });

  const search = table.parentElement.querySelector(".filter input");
  const status = table.parentElement.querySelector(".filter [role=status]");
  const whole = status.textContent;
  search.addEventListener("input", () => {
    const wanted = search.value.toLowerCase().split(/\s+/);
    for (const entry of packages) {
      const words = entry.dataset.words.toLowerCase();
      entry.hidden = !wanted.every((word) => words.includes(word));
    }
    const shown = packages.filter((entry) => !entry.hidden).length;
    status.textContent = shown === packages.length ? whole : `${shown.toLocaleString("en")} of ${whole}`;
  });
}
