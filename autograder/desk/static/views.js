// The queue, the learners and the copying pages. The server writes them; this sends their forms.

/** @type {Record<string, string>} */
let learnerNames = {};

/** @param {string} page */
async function showView(page) {
  const html = await ask("view", { page, names: showsNames() });
  if (decodeURIComponent(location.hash.slice(1)) !== page) return;
  part("view").innerHTML = html;
  for (const field of part("view").querySelectorAll("input")) {
    const draft = kept.get(draftName(field));
    if (draft !== null) keepDraft(Object.assign(field, { value: draft }));
  }
}

/** @param {HTMLInputElement} field */
function draftName({ form, name }) {
  const about = new FormData(form ?? undefined);
  return ["draft", about.get("learner"), about.get("action"), about.get("task"), name].join(":");
}

/** @param {HTMLInputElement} field */
function keepDraft(field) {
  const output = field.form?.querySelector("output");
  if (!output) return;
  kept.set(draftName(field), field.value);
  output.value = "Not saved yet";
}

/** @param {SubmitEvent} event */
async function sendForm(event) {
  event.preventDefault();
  if (!(event.target instanceof HTMLFormElement)) return;
  const form = event.target;
  const fields = Object.fromEntries(new FormData(form));
  if ("wanted" in fields) return void (location.hash = `learners/${encodeURIComponent(`${fields.wanted}`)}`);
  const output = form.querySelector("output") ?? make("output");
  output.value = "Saving…";
  try {
    await ask("decide", { ...fields, by: markerName() });
    for (const field of form.querySelectorAll("input")) kept.set(draftName(field), null);
    await showView(decodeURIComponent(location.hash.slice(1)));
    part("view").focus({ preventScroll: true });
  } catch (error) {
    output.value = `Not saved. ${messageOf(error)}`;
  }
}
