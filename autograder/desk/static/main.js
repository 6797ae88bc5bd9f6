// The address says what is on show, and the keys and buttons do the marking.

async function route() {
  const [page, learner, key] = (location.hash.slice(1) || (setup.keys.length ? "mark" : "queue")).split("/");
  const isMarking = page === "mark" || Boolean(setup.shared);
  part("marking").hidden = !isMarking || !setup.keys.length;
  part("view").hidden = !part("marking").hidden;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href")?.startsWith(`#${page}`) ? "page" : null;
  }
  alertWith("");
  try {
    if (!isMarking) {
      if (!location.hash) history.replaceState(null, "", `#${page}`);
      await showView(decodeURIComponent(location.hash.slice(1)));
    } else if (!setup.keys.length) {
      part("view").replaceChildren("This assignment has no question to mark by hand.");
    } else {
      await refreshSheet();
      await openQuestion(setup.keys.find((each) => encodeURIComponent(each) === key) ?? sheet?.key ?? setup.keys[0], learner);
      part("answer").focus();
    }
  } catch (error) {
    alertWith(messageOf(error));
  }
  sendChanges();
}

function undo() {
  undoable.pop()?.undo();
}

let reusesNext = false;

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { key, target } = event;
  if (part("marking").hidden || event.isComposing || event.altKey || !(target instanceof Element)) return;
  const isTyping = target.matches("textarea, select, input:not([type=checkbox])");
  const digit = /^\d$/.test(key) ? key : /^Digit(\d)$/.exec(event.code)?.[1];
  /** @type {Record<string, () => unknown>} */
  const keys = {
    c: () => part("comment").focus(),
    s: () => byId("score", HTMLInputElement).select(),
    r: () => (reusesNext = true),
    u: undo,
    arrowleft: () => showPile(position - 1),
    arrowright: () => showPile(position + 1),
  };
  let action;
  if (event.ctrlKey || event.metaKey) action = key === "z" && !isTyping ? undo : undefined;
  else if (key === "Escape" || (key === "Enter" && target.id === "marker")) action = () => part("answer").focus();
  else if (key === "Enter") action = event.shiftKey || target.closest("button, a, summary, select, #editor") ? undefined : finishAnswer;
  else if (!isTyping && digit) action = () => (wantsComment ? reuseComment : toggleItem)((Number(digit) + 9) % 10);
  else if (!isTyping) action = keys[key.toLowerCase()];
  const wantsComment = reusesNext;
  if (key !== "Shift") reusesNext = false;
  if (!action) return;
  event.preventDefault();
  // A key that is held down mustn't mark a run of answers unread.
  if (!event.repeat || key.startsWith("Arrow")) inTurn(action);
}

let lastAction = Promise.resolve();

/** A quick hand can be ahead of the next answer, and its keys are meant for that one. @param {() => unknown} action */
function inTurn(action) {
  if (answerOnShow) return void action();
  lastAction = lastAction.then(async () => {
    const pile = currentPile();
    if (sheet && pile) await fetchAnswer(sheet.key, pile).catch(() => {});
    action();
  });
}

function start() {
  const question = byId("question", HTMLSelectElement);
  const isOneNotebook = new Set(setup.keys.map((key) => key.split("/")[0])).size === 1;
  question.append(...setup.keys.map((key) => new Option(isOneNotebook ? key.slice(key.indexOf("/") + 1) : key, key)));
  question.onchange = () => (location.hash = `mark//${encodeURIComponent(question.value)}`);
  const marker = byId("marker", HTMLInputElement);
  marker.value = kept.get("marker") ?? "";
  marker.oninput = () => kept.set("marker", marker.value);
  part("score").oninput = typeScore;
  part("score").onfocus = () => byId("score", HTMLInputElement).select();
  part("score").onblur = () => {
    drawMark();
    showStatus();
  };
  part("comment").oninput = () => changeMark({ comment: byId("comment", HTMLTextAreaElement).value }, "comment");
  part("next").onclick = finishAnswer;
  part("undo").onclick = undo;
  part("previous").onclick = () => showPile(position - 1);
  part("skip").onclick = () => showPile(position + 1);
  part("add").onclick = addItem;
  part("view").tabIndex = -1;
  part("view").onsubmit = sendForm;
  part("view").oninput = ({ target }) => target instanceof HTMLInputElement && keepDraft(target);
  if (setup.shared) {
    part("download").onclick = downloadMarks;
  } else {
    part("edit").onclick = toggleEditor;
    part("names").onchange = async () => {
      learnerNames = showsNames() ? await ask("names", {}).catch(() => ({})) : {};
      route();
    };
    addEventListener("focus", refreshSheet);
    setInterval(() => document.hidden || refreshSheet(), 20_000);
  }
  addEventListener("keydown", onKey);
  addEventListener("hashchange", route);
  addEventListener("storage", () => {
    readOutbox();
    drawMark();
    showStatus();
  });
  addEventListener("beforeunload", (event) => {
    if (!kept.works && outbox.size) event.preventDefault();
  });
  readOutbox();
  route();
}

start();
