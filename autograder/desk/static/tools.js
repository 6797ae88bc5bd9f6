// The desk's scripts are joined into one, so that a page stands alone. These are what they share.

/**
 * @typedef {{items: string[] | null, score: number | null, comment: string}} Mark
 * @typedef {{answer: string, learners: string[], mark: Mark, by: string}} Pile
 * @typedef {{id: string, text: string, points: number, html?: string}} Item
 * @typedef {{key: string, points: number, asks: string, guide: string, items: Item[], piles: Pile[]}} Sheet
 * @typedef {{format: number, name: string, sheets: Sheet[], answers: Record<string, string>}} Shared
 */

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`No ${type.name} is called ${id}`);
  return found;
}

/** @param {string} id */
const part = (id) => byId(id, HTMLElement);

/**
 * Strings among the children stay text.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {NoInfer<Partial<HTMLElementTagNameMap[K]>>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[K]}
 */
function make(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @type {{desk: string, assignment: string, keys: string[], shared: Shared | null}} */
const setup = JSON.parse(part("setup").textContent ?? "");
const STORE = `desk:${setup.desk}:${setup.shared?.name ?? ""}:`;

/** What the browser keeps for this desk. It may have no room, or be told to keep nothing. */
const kept = {
  works: true,
  /** @param {string} name */
  get(name) {
    try {
      return localStorage.getItem(STORE + name);
    } catch {
      return null;
    }
  },
  /** @param {string} name @param {string | null} text */
  set(name, text) {
    try {
      if (text === null) localStorage.removeItem(STORE + name);
      else localStorage.setItem(STORE + name, text);
    } catch {
      kept.works = false;
    }
  },
  names() {
    try {
      return Object.keys(localStorage).flatMap((key) => (key.startsWith(STORE) ? key.slice(STORE.length) : []));
    } catch {
      return [];
    }
  },
};

/** @param {number} value */
const figure = (value) => `${Math.round(value * 100) / 100}`;

/** @param {number} count @param {string} noun */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** NaN unless it is a plain number, with a decimal point or a decimal comma. @param {string} text */
function typedNumber(text) {
  return /^\s*[-+]?(\d+[.,]?\d*|[.,]\d+)\s*$/.test(text) ? Number(text.replace(",", ".")) : NaN;
}

/** @param {string} message */
function alertWith(message) {
  Object.assign(part("alert"), { textContent: message, hidden: !message });
}

/** @param {unknown} error */
const messageOf = (error) => (error instanceof Error ? error.message : `${error}`);

const markerName = () => byId("marker", HTMLInputElement).value.trim();
const showsNames = () => !setup.shared && byId("names", HTMLInputElement).checked;
