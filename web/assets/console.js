// The little that htmx and CSS cannot do: keep the log bounded and at its end, hold polls
// back, say when a page has stopped updating, guard what was typed, read a chosen file, and list zones.

const MAX_LOG_CHARACTERS = 512 * 1024;
const MAX_LOG_PIECES = 2000;
/** A coloured stretch costs the page as much as this many characters. */
const CHARACTERS_PER_SPAN = 16;
/** Within this many pixels of the log's end, the reader counts as following it. */
const FOLLOW_MARGIN = 24;
const AIMING_MILLISECONDS = 1500;

/**
 * @typedef {object} Exchange
 * @property {Event} sourceEvent
 * @property {{ status: number }} [response]
 */

/**
 * @param {string} name
 * @param {(exchange: Exchange | undefined, event: Event) => void} listener
 */
function onHtmx(name, listener) {
  document.addEventListener(`htmx:${name}`, (event) => {
    listener(/** @type {CustomEvent<{ ctx?: Exchange }>} */ (event).detail.ctx, event);
  });
}

/**
 * @param {string} id
 * @param {boolean} isShown
 */
function show(id, isShown) {
  document.getElementById(id)?.toggleAttribute("hidden", !isShown);
}

/**
 * Drops the oldest pieces: those past the limits, and all before a gap that the server left.
 * @param {HTMLElement} log
 */
function trim(log) {
  const pieces = [...log.children];
  let characters = 0;
  const firstKept = pieces.findLastIndex((piece, index) => {
    characters += piece.textContent.length + piece.childElementCount * CHARACTERS_PER_SPAN;
    const isFull = characters > MAX_LOG_CHARACTERS || pieces.length - index > MAX_LOG_PIECES;
    return isFull || piece.hasAttribute("data-cut");
  });
  if (firstKept >= 0) {
    pieces.slice(0, firstKept).forEach((piece) => piece.remove());
    show("log-cut", true);
  }
}

let isAtEndOfLog = true;
const logWatcher = new MutationObserver(([change]) => {
  const log = change?.target;
  if (log instanceof HTMLElement) {
    trim(log);
    if (isAtEndOfLog && log.hasAttribute("data-follow")) {
      log.scrollTop = log.scrollHeight;
    }
  }
});

// A log may also arrive after the page, as in the script editor.
onHtmx("before:swap", () => {
  const log = document.getElementById("log");
  if (log) {
    isAtEndOfLog = log.scrollHeight - log.scrollTop - log.clientHeight < FOLLOW_MARGIN;
    logWatcher.observe(log, { childList: true });
  }
});

let aimingUntil = 0;
document.addEventListener("pointermove", ({ target }) => {
  const isOverRow = target instanceof Element && target.closest("#live tbody");
  aimingUntil = isOverRow ? performance.now() + AIMING_MILLISECONDS : 0;
});

// A tab in the background does not poll, and rows do not move away from under a moving pointer.
onHtmx("before:request", (exchange, event) => {
  const mustRest = document.hidden || performance.now() < aimingUntil;
  if (mustRest && exchange?.sourceEvent.type === "every") {
    event.preventDefault();
  }
});
onHtmx("after:request", (exchange) => show("stale", (exchange?.response?.status ?? 0) >= 400));
onHtmx("error", () => show("stale", true));

let hasUnsavedInput = document.querySelector("form.editor [role=alert]") !== null;
document.querySelector("form.editor")?.addEventListener("input", () => (hasUnsavedInput = true));
document.addEventListener("submit", ({ target }) => {
  hasUnsavedInput &&= !(target instanceof Element && target.matches("form.editor"));
});
window.addEventListener("beforeunload", (event) => {
  if (hasUnsavedInput) {
    event.preventDefault();
  }
});

/**
 * The text of an iCalendar file, whose lines may be folded in the middle of a character.
 * @param {ArrayBuffer} buffer
 */
function calendarText(buffer) {
  const oneEach = Array.from(new Uint8Array(buffer), (byte) => String.fromCharCode(byte)).join("");
  const joined = oneEach.replace(/\r?\n[ \t](?=[\x80-\xbf])/g, "");
  return new TextDecoder().decode(Uint8Array.from(joined, (byte) => byte.charCodeAt(0)));
}

document.addEventListener("change", ({ target }) => {
  if (target instanceof HTMLInputElement) {
    const area = document.getElementById(target.dataset["into"] ?? "");
    if (area instanceof HTMLTextAreaElement) {
      void target.files?.[0]?.arrayBuffer().then((bytes) => (area.value = calendarText(bytes)));
    }
  }
});

// The server acts on a form once. A page that Back has restored is used anew, so it gets a new id.
window.addEventListener("pageshow", ({ persisted }) => {
  const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
  for (const field of persisted ? document.querySelectorAll("[name=form_id]") : []) {
    field.setAttribute("value", id);
  }
});

document.getElementById("time-zone")?.addEventListener(
  "focus",
  () => {
    const zones = [Intl.DateTimeFormat().resolvedOptions().timeZone, ...Intl.supportedValuesOf("timeZone")];
    document.getElementById("time-zones")?.replaceChildren(...zones.map((zone) => new Option(zone)));
  },
  { once: true },
);
