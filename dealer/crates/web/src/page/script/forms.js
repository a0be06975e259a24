// Forms, and how each says that it is working, has failed or is done.

const field = (label, properties) => el("label", label, el("input", properties));

function choice(label, name, choices, chosen) {
  const select = el("select", { name }, choices.map(([value, words]) => el("option", { value }, words)));
  select.selectedIndex = Math.max(0, choices.findIndex(([value]) => value === chosen));
  return el("label", label, select);
}

/** Where one action at a time is reported. `run(words, work)` shows what `work` gives. */
function outcomeBox() {
  const box = el("div.outcome", { role: "status" });
  let isBusy = false;
  box.run = async (words, work) => {
    if (isBusy) return;
    isBusy = true;
    box.parentElement.ariaBusy = "true";
    fill(box, waiting(words));
    try {
      fill(box, await work());
    } catch (error) {
      fill(box, failed(error));
    }
    isBusy = false;
    box.parentElement.ariaBusy = null;
  };
  return box;
}

/** `send(values, form)` gives what to show once it is done. `busy` is shown meanwhile. */
function actionForm(verb, busy, fields, send) {
  const outcome = outcomeBox();
  function submit(event) {
    event.preventDefault();
    outcome.run(busy, () => send(Object.fromEntries(new FormData(form)), form));
  }
  const form = el("form", { submit }, el("div.fields", fields, el("button.button.primary", verb)), outcome);
  return form;
}

function copyable(label, text) {
  const shown = el("pre", { tabindex: 0, "aria-label": label }, text);
  async function copy({ target }) {
    getSelection().selectAllChildren(shown);
    try {
      await navigator.clipboard.writeText(text);
      target.textContent = "Copied";
    } catch {
      target.textContent = "Now copy the selected text";
    }
  }
  return el("div.copyable", shown, el("button.button", { type: "button", click: copy }, "Copy"));
}
