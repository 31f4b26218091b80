const filters = document.getElementById("filters");
const items = [...document.querySelectorAll(".item")];
const chosen = (name) => filters.querySelector(`[name=${name}]`).value;

function applyFilters() {
  const exact = ["outcome", "family", "difficulty"].map((name) => [name, chosen(name)]).filter(([, value]) => value);
  const cause = chosen("cause");
  const search = chosen("search").trim().toLowerCase();
  // Whoever asks for the failing items wants the newly failing ones too.
  const has = (item, name, value) =>
    item.dataset[name] === value || (name === "outcome" && item.dataset.outcome === `newly ${value}`);
  for (const item of items) {
    item.hidden = !(
      exact.every(([name, value]) => has(item, name, value)) &&
      (!cause || item.dataset.cause.split(" ").includes(cause)) &&
      (!search || item.textContent.toLowerCase().includes(search))
    );
  }
  document.getElementById("shown").textContent = `${items.filter((item) => !item.hidden).length} of ${items.length}`;
}

filters.addEventListener("input", applyFilters);
applyFilters();
