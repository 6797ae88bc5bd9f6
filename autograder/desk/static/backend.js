// Where answers come from and marks go: the server, or in a shared page the page and a file.

class Refused extends Error {}

const OWN_TOKEN = new URLSearchParams(location.search).get("token") ?? "";
// A tab from before a restart finds the new token here, and so can send what it holds.
if (OWN_TOKEN) kept.set("token", OWN_TOKEN);

/** @param {string} name @param {object} request */
async function ask(name, request) {
  const headers = { "X-Token": kept.get("token") ?? OWN_TOKEN };
  const response = await fetch(`/api/${name}`, { method: "POST", headers, body: JSON.stringify(request) }).catch(() => {
    throw new Error("The desk's server isn't running. Run `mark` again, and open its address.");
  });
  if (response.status === 403) throw new Error("The desk has been restarted. Open the new address that `mark` printed.");
  const reply = await response.json().catch(() => ({ error: "The desk's server failed. See its terminal." }));
  if (!response.ok) throw new (response.status === 400 ? Refused : Error)(reply.error);
  return reply.result;
}

/** @param {string} key @returns {Promise<Sheet>} */
async function fetchSheet(key) {
  return structuredClone(setup.shared?.sheets.find((each) => each.key === key)) ?? ask("sheet", { key });
}

/** @type {Map<string, Promise<{answer: string, html: string}>>} */
const fetchedAnswers = new Map();

/** @param {string} key @param {Pile} pile */
function fetchAnswer(key, { answer, learners }) {
  if (setup.shared) return Promise.resolve({ answer, html: setup.shared.answers[answer] });
  const name = `${answer}:${showsNames()}`;
  const fetching = fetchedAnswers.get(name) ?? ask("answer", { key, learner: learners[0], names: showsNames() });
  fetchedAnswers.set(name, fetching);
  const forget = () => fetchedAnswers.delete(name);
  fetching.then((fetched) => fetched.answer === answer || forget(), forget);
  return fetching;
}

let hindrance = "";
let isSending = false;

/** Send the oldest change, and so on until none is left or the server can't be had. */
async function sendChanges() {
  showStatus();
  if (setup.shared || isSending) return;
  isSending = true;
  try {
    for (let next; (next = [...outbox].filter(([, each]) => !each.refused).sort(([, a], [, b]) => a.at - b.at)[0]); ) {
      await sendOne(...next);
      hindrance = "";
    }
  } catch (error) {
    hindrance = messageOf(error);
    setTimeout(sendChanges, 1000);
  }
  isSending = false;
  showStatus();
}

/** @param {string} name @param {Change | ItemChange} change */
async function sendOne(name, change) {
  let result;
  try {
    result = await ask("mark" in change ? "change" : "item", change);
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    if (outbox.get(name)?.at === change.at) post(name, { ...change, refused: error.message });
    return;
  }
  const now = outbox.get(name);
  if (now?.at === change.at) post(name, null);
  else if (now && "mark" in now && "mark" in change && result === "saved") post(name, { ...now, was: change.mark });
  if ("mark" in change) markArrived(change, result === "saved");
  else itemsArrived(change.question, result);
}

/** In a shared page, what is in the last file that was saved counts as saved. */
function unsavedChanges() {
  const since = setup.shared ? Number(kept.get("downloaded")) : 0;
  return [...outbox.values()].filter((change) => change.at > since);
}

function showStatus() {
  const unsaved = unsavedChanges();
  const isInvalid = document.querySelector("#marking [aria-invalid=true]");
  const count = counted(unsaved.length + (isInvalid ? 1 : 0), "change");
  const status = part("status");
  status.classList.toggle("unsaved", Boolean(unsaved.length || isInvalid));
  if (!unsaved.length && !isInvalid) status.textContent = "All saved";
  else if (setup.shared) status.textContent = `${count} not in a file yet`;
  else status.textContent = `${count} not saved`;
  const refused = unsaved.find((change) => change.refused);
  if (refused) offerToDiscard(refused);
  else if (unsaved.length && !kept.works) alertWith("This browser keeps nothing, so don't close the page before all is saved.");
  else if (hindrance) alertWith(`${hindrance} Your changes are kept in this browser, and will be saved then.`);
  else if (part("alert").textContent?.includes("kept in this browser")) alertWith("");
}

/** @param {Change | ItemChange} change */
function offerToDiscard(change) {
  const typed = "mark" in change ? change.mark.comment : change.item?.text;
  alertWith(`A change was refused. ${change.refused} ${typed ? `It said: ${typed} ` : ""}`);
  const onclick = () => {
    for (const [name, each] of outbox) if (each === change) post(name, null);
    alertWith("");
    showStatus();
    refreshSheet();
  };
  part("alert").append(make("button", { onclick }, "Discard it"));
}

function downloadMarks() {
  if (!markerName()) {
    alertWith("Type your name first, so that the marks are recorded as yours.");
    return part("marker").focus();
  }
  const content = { format: setup.shared?.format, desk: setup.desk, by: markerName(), changes: [...outbox.values()] };
  const href = URL.createObjectURL(new Blob([JSON.stringify(content)], { type: "application/json" }));
  make("a", { href, download: `${setup.shared?.name}-marks.json` }).click();
  kept.set("downloaded", `${stamp()}`);
  alertWith("Your marks are in your downloads. Send that file back. If you mark more, save again.");
  showStatus();
}
