// One question across the class: the answer on show, its mark, and moving on.

/** @type {Sheet | null} */
let sheet = null;
let position = 0;
let answerOnShow = "";
// Goes up with each change, so that a sheet which was asked for before one is thrown away.
let epoch = 0;
/** @type {{about: string, undo: () => void}[]} */
const undoable = [];

const currentPile = () => sheet?.piles[position];

/** @param {Pile} pile */
const outboxName = ({ answer, learners }) => `mark:${sheet?.key}:${answer}:${learners[0]}`;

/** With any change that is still on its way. @param {Pile} pile @returns {{mark: Mark, by: string}} */
function stateOf(pile) {
  const unsent = outbox.get(outboxName(pile));
  return unsent && "mark" in unsent ? unsent : pile;
}

/** @param {Pile} pile */
const scoreFor = (pile) => sheet && scoreOf(sheet, stateOf(pile).mark);

/** An answer that has already been marked for someone else starts from that mark. @param {Pile} pile */
function startingMark(pile) {
  const twin = sheet?.piles.find((each) => each.answer === pile.answer && scoreFor(each) !== null);
  const own = stateOf(pile).mark;
  return scoreFor(pile) === null && twin ? { ...stateOf(twin).mark, comment: own.comment || stateOf(twin).mark.comment } : own;
}

/** Typing on in one field is one step to undo. @param {string} about @param {() => void} undo */
function remember(about, undo) {
  if (!about || undoable.at(-1)?.about !== about) undoable.push({ about, undo });
}

/** @param {Partial<Mark>} fields @param {string} typedIn */
function changeMark(fields, typedIn = "") {
  const pile = currentPile();
  if (!pile || answerOnShow !== pile.answer) return;
  const old = stateOf(pile).mark;
  const [key, learner] = [sheet?.key ?? "", pile.learners[0]];
  remember(typedIn && `${typedIn}:${outboxName(pile)}`, async () => {
    await openQuestion(key, learner);
    const found = currentPile();
    // It may have joined a larger pile since, of which only these learners go back.
    if (found?.learners.includes(learner)) writeMark({ ...found, learners: pile.learners, answer: pile.answer }, old);
  });
  writeMark(pile, { ...startingMark(pile), ...fields });
}

/** @param {Pile} pile @param {Mark} mark */
function writeMark(pile, mark) {
  const name = outboxName(pile);
  const unsent = outbox.get(name);
  const { was, writer } = unsent && "mark" in unsent ? unsent : { was: pile.mark, writer: WRITER };
  const { answer, learners } = pile;
  const by = markerName() || "Instructor";
  post(name, { question: sheet?.key ?? "", answer, learners, mark, was, by, writer, at: stamp() });
  epoch++;
  drawMark();
  sendChanges();
}

/** @param {Change} change @param {boolean} wasSaved */
function markArrived(change, wasSaved) {
  epoch++;
  const pile = sheet?.key === change.question && sheet.piles.find((each) => each.learners[0] === change.learners[0]);
  const isWhole = pile && pile.learners.length === change.learners.length;
  if (pile && isWhole && wasSaved) Object.assign(pile, { mark: change.mark, by: change.by });
  else refreshSheet();
  if (!wasSaved) alertWith("That answer or its mark had changed since you saw it, so your mark is in the queue.");
}

/** @param {number} at */
function toggleItem(at) {
  const [pile, id] = [currentPile(), sheet?.items[at]?.id];
  if (!pile || !id) return;
  const had = startingMark(pile).items ?? [];
  changeMark({ items: had.includes(id) ? had.filter((each) => each !== id) : [...had, id], score: null });
  drawMark();
}

function typeScore() {
  const field = byId("score", HTMLInputElement);
  const score = field.value.trim() ? typedNumber(field.value) : null;
  const isValid = score === null || (score >= 0 && score <= (sheet?.points ?? 0));
  field.ariaInvalid = `${!isValid}`;
  // On the way to a refused 30, the 3 was saved. Take that back too.
  changeMark(isValid ? { items: null, score } : { items: scoreBeforeTyping.items, score: scoreBeforeTyping.score }, "score");
}

/** @type {Mark} */
let scoreBeforeTyping = { items: null, score: null, comment: "" };

/** With nothing ticked, that is a mark of 0. */
function finishAnswer() {
  const pile = currentPile();
  if (!sheet || !pile || answerOnShow !== pile.answer || part("score").ariaInvalid === "true") return;
  if (scoreFor(pile) === null) changeMark(scoreOf(sheet, startingMark(pile)) === null ? { items: [] } : {});
  const { piles } = sheet;
  const after = piles.map((_, step) => (position + 1 + step) % piles.length);
  const next = after.find((at) => scoreFor(piles[at]) === null);
  if (next === undefined) alertWith(`Every answer to this question has a mark. ${whatIsNext()}`);
  showPile(next ?? Math.min(position + 1, piles.length - 1));
  part("answer").focus();
}

function whatIsNext() {
  if (sheet?.key !== setup.keys.at(-1)) return "Choose the next question above.";
  return setup.shared ? "Now save your marks, and send the file back." : "See the queue for what is still held back.";
}

/** The class's comments on this question, the commonest first. */
function reusableComments() {
  /** @type {Map<string, number>} */
  const uses = new Map();
  for (const pile of sheet?.piles ?? []) {
    const isBeingTyped = pile === currentPile() && document.activeElement === part("comment");
    for (const text of isBeingTyped ? [] : stateOf(pile).mark.comment.split("\n\n")) {
      if (text.trim()) uses.set(text.trim(), (uses.get(text.trim()) ?? 0) + 1);
    }
  }
  const commonest = [...uses].sort(([a, m], [b, n]) => n - m || a.localeCompare(b)).map(([text]) => text);
  // Once a comment has a key it keeps it, so that the fingers can learn it.
  const staying = commentKeys.filter((text) => uses.has(text));
  commentKeys = [...new Set([...staying, ...commonest])].slice(0, 30);
  return commentKeys;
}

/** @type {string[]} */
let commentKeys = [];

/** A second time takes it out again. @param {number} at */
function reuseComment(at) {
  const [pile, text] = [currentPile(), commentKeys[at]];
  if (!pile || !text) return;
  const parts = startingMark(pile).comment.split("\n\n").filter(Boolean);
  changeMark({ comment: (parts.includes(text) ? parts.filter((each) => each !== text) : [...parts, text]).join("\n\n") });
}

/** @param {string} key @param {string} learner whose answer to show; otherwise the first with no mark */
async function openQuestion(key, learner = "") {
  if (sheet?.key !== key) {
    adoptSheet(await fetchSheet(key));
    drawItemFields();
  }
  const piles = sheet?.piles ?? [];
  const asked = piles.findIndex((pile) => pile.learners.includes(learner));
  await showPile(asked >= 0 ? asked : Math.max(0, piles.findIndex((pile) => scoreFor(pile) === null)));
}

/** @param {Sheet} fresh */
function adoptSheet(fresh) {
  sheet = fresh;
  applyUnsentItems(fresh);
  byId("question", HTMLSelectElement).value = fresh.key;
  part("asks").innerHTML = fresh.asks;
  part("asks").hidden = !fresh.asks;
  part("guide").innerHTML = fresh.guide;
  part("out-of").textContent = `of ${figure(fresh.points)}`;
  drawItems();
}

/** Take in what another tab, an assistant or `grade` has changed, and stay on the same answer. */
async function refreshSheet() {
  if (!sheet || setup.shared || [...outbox.values()].some((change) => !change.refused)) return;
  const [key, asked] = [sheet.key, epoch];
  const fresh = await fetchSheet(key).catch(() => null);
  if (!fresh || asked !== epoch || sheet.key !== key || JSON.stringify(fresh) === JSON.stringify(sheet)) return;
  const learner = currentPile()?.learners[0] ?? "";
  const at = fresh.piles.findIndex((pile) => pile.learners.includes(learner));
  position = at >= 0 ? at : 0;
  adoptSheet(fresh);
  if (currentPile()?.answer !== answerOnShow) await showPile(position);
}

/** @param {number} at */
async function showPile(at) {
  if (!sheet) return;
  const { key, piles } = sheet;
  position = Math.max(0, Math.min(at, piles.length - 1));
  const pile = currentPile();
  answerOnShow = "";
  part("score").ariaInvalid = "false";
  part("answer").classList.toggle("is-loading", Boolean(pile));
  drawMark(true);
  if (!pile) return part("answer").replaceChildren("Nobody has answered this question.");
  if (!part("marking").hidden) history.replaceState(null, "", `#mark/${pile.learners[0]}/${encodeURIComponent(key)}`);
  const fetched = await fetchAnswer(key, pile).catch((error) => alertWith(messageOf(error)));
  if (!fetched || currentPile()?.answer !== pile.answer) return;
  if (fetched.answer !== pile.answer) return refreshSheet();
  Object.assign(part("answer"), { innerHTML: fetched.html, scrollTop: 0, className: "" });
  answerOnShow = pile.answer;
  const waiting = [...piles.slice(position + 1), ...piles].filter((each) => scoreFor(each) === null);
  for (const next of [...piles.slice(position + 1, position + 2), ...waiting.slice(0, 3)]) fetchAnswer(key, next);
}

/** @param {boolean} isAnotherAnswer or else the field that is being typed in is left alone */
function drawMark(isAnotherAnswer = false) {
  const pile = currentPile();
  if (!sheet) return;
  drawProgress(sheet);
  const mark = pile ? startingMark(pile) : { items: null, score: null, comment: "" };
  const score = scoreOf(sheet, mark);
  for (const box of part("items").querySelectorAll("input")) box.checked = Boolean(mark.items?.includes(box.value));
  const [scoreField, commentField] = [byId("score", HTMLInputElement), byId("comment", HTMLTextAreaElement)];
  const isFree = (/** @type {Element} */ field) => isAnotherAnswer || document.activeElement !== field;
  if (isFree(scoreField)) {
    Object.assign(scoreField, { value: score === null ? "" : figure(score), ariaInvalid: "false" });
    scoreBeforeTyping = pile ? stateOf(pile).mark : mark;
  }
  if (isFree(commentField)) commentField.value = mark.comment;
  const isRefused = scoreField.ariaInvalid === "true";
  Object.assign(part("score-note"), {
    textContent: isRefused ? `Give a number from 0 to ${figure(sheet.points)}.` : pile ? noteOn(pile, score) : "",
    className: isRefused ? "is-refused" : "quiet",
  });
  const shared = pile && pile.learners.length > 1 ? `, given by ${pile.learners.length} learners` : "";
  part("caption").textContent = pile ? `Answer ${position + 1} of ${sheet.piles.length}${shared}` : "No answers";
  part("owners").textContent = (showsNames() && pile?.learners.map((alias) => learnerNames[alias]).join(", ")) || "";
  const rows = reusableComments().map((text, at) => {
    const key = at < 9 ? [make("kbd", {}, `R ${at + 1}`), " "] : [];
    return make("li", {}, make("button", { onclick: () => reuseComment(at), title: text }, ...key, text));
  });
  if (part("reusable").textContent !== rows.map((row) => row.textContent).join("")) part("reusable").replaceChildren(...rows);
  byId("undo", HTMLButtonElement).disabled = !undoable.length;
}

/** @param {Pile} pile @param {number | null} score */
function noteOn(pile, score) {
  if (scoreFor(pile) !== null) return `marked by ${stateOf(pile).by}`;
  return score === null ? "not marked yet; Enter gives 0" : "as for the same answer; Enter confirms";
}

/** @param {Sheet} own */
function drawProgress(own) {
  /** @type {Map<string, {sum: number, count: number}>} */
  const markers = new Map();
  let [marked, all] = [0, 0];
  for (const pile of own.piles) {
    const [score, count] = [scoreFor(pile), pile.learners.length];
    all += count;
    if (score === null) continue;
    marked += count;
    const sofar = markers.get(stateOf(pile).by) ?? { sum: 0, count: 0 };
    markers.set(stateOf(pile).by, { sum: sofar.sum + score * count, count: sofar.count + count });
  }
  Object.assign(part("progress"), { max: all || 1, value: marked });
  part("tally").textContent = `${marked} of ${counted(all, "learner")} marked`;
  const means = [...markers].map(([by, { sum, count }]) => `${by}: mean ${figure(sum / count)} over ${count}`);
  part("means").textContent = means.join(" · ");
}
