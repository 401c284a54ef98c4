// A slide that is too full first gets a smaller picture, and only then smaller type.
function fit() {
  const slide = Reveal.getCurrentSlide();
  if (!slide) return;
  const overflows = () =>
    slide.scrollHeight > slide.clientHeight || slide.scrollWidth > slide.clientWidth;
  slide.style.setProperty("--type", 1);
  for (let picture = 520; picture >= 280; picture -= 20) {
    slide.style.setProperty("--picture", picture);
    if (!overflows()) return;
  }
  for (let percent = 98; percent >= 60 && overflows(); percent -= 2) {
    slide.style.setProperty("--type", percent / 100);
  }
}

function toggleAnswers() {
  const folds = [...Reveal.getCurrentSlide().querySelectorAll("details:not(.code)")];
  const open = folds.some((fold) => !fold.open);
  for (const fold of folds) fold.open = open;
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
addEventListener("toggle", fit, true);
addEventListener("keydown", shareKeys, true);
addEventListener("pointerup", releaseControl);
document.fonts.addEventListener("loadingdone", fit);
