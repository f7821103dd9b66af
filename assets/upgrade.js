// Notices that the server has another release than this page, and reloads when nothing would be lost or interrupted.
// It stands apart from the release's own files, so that it also runs in a page that could not load them.

const ASK_EVERY_MS = 30_000;
/** Behind a load balancer, one answer says little about the other servers. */
const ANSWERS_TO_AGREE = 6;
const QUIET_MS = 10_000;
const TRIED = "turnwise.reloaded-for.";
/** What a reload would take away: a question, a menu, and whatever says so itself. */
const FLEETING = "dialog[open], [popover]:popover-open:not(.toasts), [data-fleeting]";
const UNSAVED = "[data-save-state]:not([data-save-state=saved])";
/** Fields whose text is stored as it is typed: a flow's own, comments, and the Source view. */
const KEPT = ".picker > [data-field]:not([aria-invalid]), .composer textarea, .source-editor *";

const own = document.querySelector("link[rel=modulepreload]")?.getAttribute("href")?.split("/").slice(2, -1)[0];

/** @type {Set<HTMLElement>} */
const typedIn = new Set();
let lastInput = Date.now();
let isPressing = false;
let isComposing = false;
let isAsking = false;

/** @returns {Promise<string | undefined>} The release that all the answers name, if it is not this page's. */
async function otherRelease() {
  const named = new Set();
  for (let asked = 0; asked < ANSWERS_TO_AGREE; asked++) {
    const reply = await fetch("/assets/release");
    const release = (await reply.text()).trim();
    // A proxy may answer with a page of its own.
    if (!reply.ok || !/^[0-9a-f]+$/.test(release) || release === own || named.add(release).size > 1) return undefined;
  }
  return [...named][0];
}

function holdsTypedText() {
  const text = (/** @type {HTMLElement} */ field) => ("value" in field ? field.value : field.textContent);
  return [...typedIn].some((field) => field.isConnected && text(field) && !field.matches(KEPT));
}

function wouldLoseSomething() {
  // The page stores what it can on this event, and objects if that is not all.
  const objects = () => !dispatchEvent(new Event("beforeunload", { cancelable: true }));
  return holdsTypedText() || document.querySelector(`${FLEETING}, ${UNSAVED}`) !== null || objects();
}

/** Comes back to the same node. The canvas remembers its own place. */
function reload() {
  const address = new URL(location.href);
  const selected = document.querySelector(".selected[data-node]")?.getAttribute("data-node");
  if (selected) address.searchParams.set("node", selected);
  history.replaceState(history.state, "", address);
  location.reload();
}

function showNotice() {
  const notice = Object.assign(document.createElement("div"), { className: "toast upgrade", role: "status" });
  const words = document.createElement("span");
  const button = Object.assign(document.createElement("button"), { className: "button small", textContent: "Reload now", onclick: reload });
  notice.append(words, button);
  document.body.append(notice);
  return words;
}

/** @param {string} release */
function reloadFor(release) {
  const words = showNotice();
  const look = () => {
    // Once for each release, so that two which take turns cannot keep it reloading.
    const mustWait = sessionStorage.getItem(TRIED + release) !== null || wouldLoseSomething();
    const sentence = `Turnwise has been updated. ${mustWait ? "Reload when you have finished here." : "This tab will reload when you pause."}`;
    if (words.textContent !== sentence) words.textContent = sentence;
    if (mustWait || isPressing || isComposing || Date.now() - lastInput < QUIET_MS) return;
    sessionStorage.setItem(TRIED + release, "");
    reload();
  };
  words.textContent = "Turnwise has been updated.";
  setInterval(look, 1000);
}

async function check() {
  if (isAsking) return;
  isAsking = true;
  const release = await otherRelease().catch(() => undefined);
  if (release) reloadFor(release);
  else isAsking = false;
}

/** @param {Event} event */
function notice(event) {
  lastInput = Date.now();
  if (event instanceof MouseEvent) isPressing = event.buttons !== 0;
  if (event.type.startsWith("composition")) isComposing = event.type === "compositionstart";
  if (event.type !== "input" || !(event.target instanceof HTMLElement) || typedIn.has(event.target)) return;
  typedIn.forEach((field) => field.isConnected || typedIn.delete(field));
  if (!event.target.matches("select, [type=checkbox], [type=radio], [type=file], [type=range], [type=search]")) typedIn.add(event.target);
}

// Under `trunk serve` the files belong to no release.
if (own) {
  const inputs = ["keydown", "input", "compositionstart", "compositionend", "pointerdown", "pointermove", "pointerup", "dragover", "wheel"];
  inputs.forEach((type) => addEventListener(type, notice, { capture: true, passive: true }));
  // An error may be a file of this release that no server has any more.
  ["online", "error"].forEach((type) => addEventListener(type, check, true));
  document.addEventListener("visibilitychange", check);
  setInterval(check, ASK_EVERY_MS);
}
