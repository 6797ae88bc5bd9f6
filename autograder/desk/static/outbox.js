// Every change is kept in the browser first, and stays there until the server has it.

/**
 * @typedef {{question: string, at: number, refused?: string}} Stamped
 * @typedef {Stamped & {answer: string, learners: string[], mark: Mark, was: Mark, by: string, writer: string}} Change
 * @typedef {Stamped & {id: string, place: number, item: Item | null}} ItemChange
 */

const OUT = "out:";

/** @type {Map<string, Change | ItemChange>} */
const outbox = new Map();

/** Each tab writes one key a change, so none overwrites another's. */
function readOutbox() {
  if (!kept.works) return;
  outbox.clear();
  for (const name of kept.names().filter((each) => each.startsWith(OUT))) {
    outbox.set(name.slice(OUT.length), JSON.parse(kept.get(name) ?? ""));
  }
}

/** @param {string} name @param {Change | ItemChange | null} change */
function post(name, change) {
  if (change) outbox.set(name, change);
  else outbox.delete(name);
  kept.set(OUT + name, change && JSON.stringify(change));
}

let lastStamp = 0;

/** Later than any before it, even within one millisecond. */
function stamp() {
  lastStamp = Math.max(Date.now(), lastStamp + 1);
  return lastStamp;
}

const randomId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

// An assistant's later file replaces their earlier one, so their id lasts. A tab's doesn't.
const WRITER = (setup.shared && kept.get("writer")) || randomId();
if (setup.shared) kept.set("writer", WRITER);
