/** Conveniences only: opening what a link points into, printing everything, and filtering the scenarios. */
export const SCRIPT = `
function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  if (!target) return;
  for (let node = target; node; node = node.parentElement) if (node.localName === "details") node.open = true;
  target.scrollIntoView();
  (target.localName === "details" ? target.firstElementChild : target).focus({ preventScroll: true });
}
addEventListener("hashchange", () => reveal(location.hash));
addEventListener("click", ({ target }) => {
  const link = target.closest("a[href^='#']");
  if (link && link.hash === location.hash) reveal(link.hash);
});
reveal(location.hash);

let openedForPrint = [];
addEventListener("beforeprint", () => {
  openedForPrint = [...document.querySelectorAll("details:not([open], .more)")];
  for (const details of openedForPrint) details.open = true;
});
addEventListener("afterprint", () => {
  for (const details of openedForPrint) details.open = false;
});

const filter = document.getElementById("filter");
if (filter) {
  const groups = document.querySelectorAll(".group");
  filter.hidden = false;
  filter.addEventListener("input", () => {
    const wanted = filter.value.trim().toLowerCase();
    document.querySelectorAll("#overview tbody tr").forEach((row, index) => {
      row.hidden = groups[index].hidden = !row.textContent.toLowerCase().includes(wanted);
    });
  });
}
`;
