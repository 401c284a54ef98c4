// An explorer is a picture for each position of its controls. Show the one that is asked for.
function bringToLife(explorer) {
  const { controls, captions, address } = JSON.parse(explorer.dataset.frames);
  const picture = explorer.querySelector("img");
  const caption = explorer.querySelector(".explorer-caption");
  const inputs = [...explorer.querySelectorAll("input")];
  const position = (input) => Number(input.type === "checkbox" ? input.checked : input.value);
  const frame = (positions) =>
    positions.reduce((number, place, i) => number * controls[i].labels.length + place, 0);

  function show() {
    const positions = inputs.map(position);
    picture.src = `${address}/${frame(positions)}.png`;
    picture.alt = caption.textContent = captions[frame(positions)];
    inputs.forEach((input, i) => {
      if (controls[i].checkbox) return;
      const label = controls[i].labels[positions[i]];
      input.setAttribute("aria-valuetext", label);
      input.nextElementSibling.value = label;
    });
  }

  // Once someone is playing, fetch the pictures that are one step away.
  function fetchNeighbours() {
    const positions = inputs.map(position);
    positions.forEach((place, i) => {
      for (const next of [place - 1, place + 1]) {
        if (!(next in controls[i].labels)) continue;
        const neighbour = positions.map((other, j) => (j === i ? next : other));
        new Image().src = `${address}/${frame(neighbour)}.png`;
      }
    });
  }

  explorer.addEventListener("input", show);
  explorer.addEventListener("change", fetchNeighbours);
  explorer.addEventListener("focusin", fetchNeighbours);
  addEventListener("pageshow", show); // after Back, the browser has put the sliders back too
  show();
}

document.addEventListener("DOMContentLoaded", () => {
  document.querySelectorAll(".explorer").forEach(bringToLife);
});
