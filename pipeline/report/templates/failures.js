
const controls = [...document.querySelectorAll("#failure-filters select")];
const search = document.querySelector("#failure-search");
const failures = [...document.querySelectorAll(".failure")];

function showMatching() {
  const wanted = search.value.toLowerCase();
  for (const failure of failures) {
    const chosen = controls.every(({ name, value }) => !value || failure.dataset[name] === value);
    failure.hidden = !(chosen && failure.textContent.toLowerCase().includes(wanted));
  }
  const shown = failures.filter((failure) => !failure.hidden).length;
  document.querySelector("#failure-count").textContent = `${shown} shown`;
}

document.querySelector("#failure-filters").addEventListener("input", showMatching);
showMatching();
