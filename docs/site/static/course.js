// A tap on a figure opens it by itself, where a phone can zoom in.
function linkFigures() {
  for (const image of document.querySelectorAll("article img")) {
    if (image.closest("a")) continue;
    const link = Object.assign(document.createElement("a"), { href: image.src });
    link.addEventListener("click", () => (link.href = image.src)); // a slider may have changed it
    image.replaceWith(link);
    link.append(image);
  }
}

const PHONE = 340; // pixels of text across a small screen

function fullWidth(table) {
  table.style.cssText = "width: max-content; max-width: none";
  const width = table.offsetWidth;
  table.style.cssText = "";
  return width;
}

// On a phone, course.css shows each row of a wide table as a short list.
function labelWideTables() {
  for (const table of document.querySelectorAll("article table.table")) {
    const headings = [...table.rows[0].cells].map((cell) => cell.textContent);
    if (headings.length < 3 || table.matches(".dataframe") || fullWidth(table) < PHONE) continue;
    table.classList.add("wide");
    for (const row of table.tBodies[0].rows) {
      for (const cell of row.cells) cell.dataset.heading = headings[cell.cellIndex];
    }
  }
}

document.addEventListener("DOMContentLoaded", () => {
  linkFigures();
  labelWideTables();
  document.querySelector(".btn-download-source-button")?.setAttribute("download", "");
});

// Choosing a section closes the drawer that lists them.
document.addEventListener("click", (event) => {
  event.target.closest("dialog a[href^='#']")?.closest("dialog").close();
});

// Paper cannot be clicked, and it is white. So print every fold open, and in the light theme.
addEventListener("beforeprint", () => {
  const folds = [...document.querySelectorAll("article details:not([open])")];
  const page = document.documentElement.dataset;
  const theme = page.theme;
  for (const fold of folds) fold.open = true;
  page.theme = "light";
  function putBack() {
    for (const fold of folds) fold.open = false;
    page.theme = theme;
  }
  addEventListener("afterprint", putBack, { once: true });
});
