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

// On a phone, course.css shows each row of a wide table of prose as a short list.
function labelWideTables() {
  for (const table of document.querySelectorAll("article table.table")) {
    const headings = [...table.rows[0].cells].map((cell) => cell.textContent);
    if (headings.length < 3 || !/\p{L}[\p{L} ]{11}/u.test(table.tBodies[0]?.textContent)) continue;
    table.classList.add("wide");
    for (const row of table.tBodies[0].rows) {
      for (const cell of row.cells) cell.dataset.heading = headings[cell.cellIndex];
    }
  }
}

document.addEventListener("DOMContentLoaded", () => {
  linkFigures();
  labelWideTables();
});

// Choosing a section closes the drawer that lists them.
document.addEventListener("click", (event) => {
  event.target.closest("dialog a[href^='#']")?.closest("dialog").close();
});

// Paper cannot be clicked, so print every fold open.
let openedForPrinting = [];
addEventListener("beforeprint", () => {
  openedForPrinting = [...document.querySelectorAll("article details:not([open])")];
  for (const fold of openedForPrinting) fold.open = true;
});
addEventListener("afterprint", () => {
  for (const fold of openedForPrinting) fold.open = false;
});
