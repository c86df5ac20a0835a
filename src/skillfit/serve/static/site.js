// Comforts only: every page works without this file.

// A form that is being checked says so, and cannot be sent twice.
for (const form of document.querySelectorAll("form[method=post]")) {
  const button = [...form.elements].find((element) => element.type === "submit");
  const label = button.textContent;
  const setBusy = (busy) => {
    button.disabled = busy;
    button.textContent = busy ? "Checking…" : label;
  };
  form.addEventListener("submit", () => setBusy(true));
  addEventListener("pageshow", () => setBusy(false));
  addEventListener("input", () => setBusy(false)); // after a submission that the visitor stopped
}

for (const button of navigator.clipboard ? document.querySelectorAll("button[data-copies]") : []) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(document.getElementById(button.dataset.copies).value);
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
}
