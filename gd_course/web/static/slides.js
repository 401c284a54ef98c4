// A slide that is too full first gets a smaller picture, and only then smaller type.
function shrink(slide) {
  slide.classList.add("full");
  for (let picture = 520; picture >= 280; picture -= 20) {
    slide.style.setProperty("--picture", picture);
    if (!overflows(slide)) return;
  }
  for (let percent = 98; percent >= 60 && overflows(slide); percent -= 2) {
    slide.style.setProperty("--type", percent / 100);
  }
}

// A slide with room to spare gets larger type, and moves down from the top.
function spread(slide) {
  for (const type of [1.25, 1.125, 1]) {
    slide.style.setProperty("--type", type);
    if (room(slide) > 0.15 * slide.clientHeight && !overflows(slide)) break;
  }
  slide.style.setProperty("--gap", `${0.35 * room(slide)}px`);
  if (overflows(slide)) slide.style.removeProperty("--gap"); // a formula may hang below its line
}

function overflows(slide) {
  return slide.scrollHeight > slide.clientHeight || slide.scrollWidth > slide.clientWidth;
}

function room(slide) {
  const bottom = (element) => element.getBoundingClientRect().bottom;
  const padding = parseFloat(getComputedStyle(slide).paddingBottom);
  return Math.max(0, bottom(slide) - padding - bottom(slide.lastElementChild ?? slide));
}

// A picture grows with the screen, as the type does, so a logo stays small.
function scale(picture) {
  const height = picture.getAttribute("height") ?? picture.naturalHeight;
  const width =
    picture.getAttribute("width") ?? (picture.naturalWidth * height) / picture.naturalHeight;
  const size = Number(width) ? `calc(${1.3 * width} * var(--pixel))` : width; // such as 50%
  picture.style.setProperty("--width", size);
}

function markLines(code) {
  const lines = code.innerHTML.trimEnd().split("\n");
  const marked = lines.map((line) => {
    const indent = line.replace(/<[^>]*>/g, "").search(/\S|$/);
    return `<span class="line" style="--hang: ${indent + 4}ch">${line}</span>`;
  });
  code.innerHTML = marked.join("\n");
}

function fit() {
  const slide = Reveal.getCurrentSlide();
  if (!slide) return;
  for (const name of ["--type", "--picture", "--gap"]) slide.style.removeProperty(name);
  slide.classList.remove("full");
  slide.querySelectorAll("img").forEach(scale);
  // Leave space for the answers if it costs nothing, so that the slide holds still as they open.
  const closed = [...slide.querySelectorAll("details:not(.code, [open])")];
  for (const fold of closed) fold.open = true;
  if (!overflows(slide)) spread(slide);
  for (const fold of closed) fold.open = false;
  if (overflows(slide)) shrink(slide);
}

function toggleAnswers() {
  const folds = [...Reveal.getCurrentSlide().querySelectorAll("details:not(.code)")];
  const open = folds.some((fold) => !fold.open);
  for (const fold of folds) fold.open = open;
  fit();
}

// Each key does one thing. Those of a presenter's remote always turn the slide, and never move a
// slider. The others belong to the control that has the focus, if there is one.
function shareKeys(event) {
  if (!event.target.matches("input, summary")) return;
  if (["ArrowUp", "ArrowDown", "Home", "End", " ", "Enter"].includes(event.key)) {
    event.stopPropagation();
  } else if (["ArrowLeft", "ArrowRight", "PageUp", "PageDown", "a", "f"].includes(event.key)) {
    event.preventDefault();
    event.target.blur();
  }
}

// After the mouse has used a control, the keys go back to the slides.
function releaseControl() {
  setTimeout(() => document.activeElement.blur());
}

window.MathJax = {
  tex: { inlineMath: [["$", "$"]], processEscapes: true },
  options: { enableMenu: false },
  chtml: { matchFontHeight: false, scale: 1.1 }, // a hidden slide has no size to measure
  startup: { pageReady: () => MathJax.startup.defaultPageReady().then(fit) },
};

document.querySelectorAll(".highlight pre").forEach(markLines);
Reveal.initialize({
  disableLayout: true,
  center: false,
  controls: false,
  hash: true,
  navigationMode: "linear",
  scrollActivationWidth: null,
  slideNumber: true,
  transition: "none",
}).then(fit);
Reveal.addKeyBinding({ keyCode: 65, key: "A", description: "Answers" }, toggleAnswers);
Reveal.on("slidechanged", fit);
addEventListener("load", fit);
addEventListener("resize", fit);
addEventListener("click", (event) => event.target.closest("summary") && requestAnimationFrame(fit));
addEventListener("keydown", shareKeys, true);
addEventListener("pointerup", releaseControl);
document.fonts.addEventListener("loadingdone", fit);
