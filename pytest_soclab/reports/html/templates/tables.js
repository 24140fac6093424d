// A phone shows no scroll bar, so a table that is wider than its place says that it scrolls.
const widths = new ResizeObserver((changes) => {
  for (const { target } of changes) target.toggleAttribute("data-scrolls", target.scrollWidth > target.clientWidth);
});
document.querySelectorAll(".scroll").forEach((table) => widths.observe(table));
