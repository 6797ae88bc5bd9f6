// The rubric: its items as boxes to tick, and as fields to edit.

/** @param {Sheet} own @param {Mark} mark */
function scoreOf(own, { items, score }) {
  if (!items) return score;
  const total = own.items.reduce((sum, item) => sum + (items.includes(item.id) ? item.points : 0), 0);
  return Math.min(Math.max(total, 0), own.points);
}

/** @param {Sheet} own @param {ItemChange} change */
function placeItem(own, { id, place, item }) {
  own.items = own.items.filter((each) => each.id !== id);
  if (item) own.items.splice(place, 0, item);
}

/** Lay the edits that are still on their way over the server's items. @param {Sheet} own */
function applyUnsentItems(own) {
  for (const change of outbox.values()) if ("item" in change && change.question === own.key) placeItem(own, change);
}

/** @param {string} key @param {Item[]} items */
function itemsArrived(key, items) {
  epoch++;
  if (sheet?.key !== key) return;
  sheet.items = items;
  applyUnsentItems(sheet);
  drawItems();
}

/** @param {string} id @param {Item | null} item @param {boolean} canBeUndone */
function changeItem(id, item, place = -1, canBeUndone = true) {
  if (!sheet) return;
  const at = sheet.items.findIndex((each) => each.id === id);
  const old = sheet.items[at] ?? null;
  if (canBeUndone) {
    remember(`item:${id}`, () => {
      changeItem(id, old, at, false);
      drawItemFields();
    });
  }
  const change = { question: sheet.key, id, place: [place, at, sheet.items.length].find((n) => n >= 0) ?? 0, item, at: stamp() };
  placeItem(sheet, change);
  post(`item:${sheet.key}:${id}`, change);
  epoch++;
  drawItems();
  sendChanges();
}

function drawItems() {
  if (!sheet) return;
  const rows = sheet.items.map((item, at) => {
    const box = make("input", { type: "checkbox", value: item.id, onchange: () => toggleItem(at) });
    const text = make("div", item.html ? { innerHTML: item.html } : { textContent: item.text });
    const key = at < 10 ? make("kbd", {}, `${(at + 1) % 10}`) : make("span");
    const points = make("strong", {}, `${item.points < 0 ? "−" : "+"}${figure(Math.abs(item.points))}`);
    return make("li", {}, make("label", {}, key, box, text, points));
  });
  part("items").replaceChildren(...rows);
  const most = sheet.items.reduce((sum, item) => sum + Math.max(item.points, 0), 0);
  const sum = `The items add up to ${figure(most)}, and the question is out of ${figure(sheet.points)}.`;
  const note = most > sheet.points ? `${sum} A score stops there.` : sum;
  Object.assign(part("rubric-note"), { textContent: note, hidden: figure(most) === figure(sheet.points) });
  drawMark();
}

function drawItemFields() {
  const rows = (sheet?.items ?? []).map(({ id, text, points }, at) => {
    const words = make("textarea", { value: text, rows: 2, maxLength: 2000, ariaLabel: `Item ${at + 1}` });
    const worth = make("input", { value: `${points}`, inputMode: "decimal", ariaLabel: `Points for item ${at + 1}` });
    words.oninput = worth.oninput = () => {
      const typed = typedNumber(worth.value);
      const isValid = Math.abs(typed) <= (sheet?.points ?? 0);
      worth.ariaInvalid = `${!isValid}`;
      const old = sheet?.items.find((item) => item.id === id)?.points ?? 0;
      changeItem(id, { id, text: words.value, points: isValid ? typed : old });
    };
    const onclick = () => {
      changeItem(id, null);
      drawItemFields();
      part("add").focus();
    };
    return make("li", {}, words, worth, make("button", { onclick, ariaLabel: `Remove item ${at + 1}` }, "Remove"));
  });
  part("item-fields").replaceChildren(...rows);
}

function toggleEditor() {
  const opens = part("editor").hidden === true;
  part("editor").hidden = !opens;
  part("items").hidden = opens;
  Object.assign(part("edit"), { ariaExpanded: `${opens}`, textContent: opens ? "Done" : "Edit" });
  drawItemFields();
  showStatus();
  if (!opens) part("answer").focus();
}

function addItem() {
  const id = randomId();
  changeItem(id, { id, text: "", points: Math.min(1, sheet?.points ?? 0) });
  drawItemFields();
  part("item-fields").lastElementChild?.querySelector("textarea")?.focus();
}
