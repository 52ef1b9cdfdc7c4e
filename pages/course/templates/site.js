// Shows the step that the address names: #3 is step 3, and #3.2 the same after the second answer.

const stepCount = document.querySelectorAll("section[data-step]").length;

function place() {
  const [step, guess] = location.hash.slice(1).split(".").map(Number);
  const known = Number.isInteger(step) && step >= 1 && step <= stepCount ? step : 1;
  const answered = document.querySelector(`[data-go="${known}.${guess || 0}"]`);
  return { step: known, guess: answered ? guess : 0 };
}

function showStep() {
  const { step, guess } = place();
  for (const node of document.querySelectorAll("[data-step]")) {
    const guesses = node.dataset.guesses ?? String(guess);
    node.hidden = Number(node.dataset.step) !== step || !guesses.includes(guess);
  }
  document.getElementById("number").textContent = step;
}

function move(button, direction) {
  button.onclick = () => {
    const step = place().step + direction;
    location.href = step >= 1 && step <= stepCount ? `#${step}` : button.dataset.beyond;
  };
}

if (stepCount) {
  move(document.getElementById("previous"), -1);
  move(document.getElementById("next"), 1);
  for (const button of document.querySelectorAll("[data-go]")) {
    button.onclick = () => (location.hash = button.dataset.go);
  }
  addEventListener("hashchange", showStep);
  showStep();
}
