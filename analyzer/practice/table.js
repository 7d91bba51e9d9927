// This script draws the view that Python sends, and returns what the player did. It has no rules.

// These actions can't be taken back, and may take a solve to answer.
const MOVES = ["deal", "play"];
// These times are in milliseconds.
const PATIENCE = {
  doubleClick: 250, // Two clicks further apart than this are both meant.
  blink: 300, // After this, the table says that it is working.
  glance: 600, // The player has this long to take in what another window has done.
  look: 2000, // After this, the page asks Python how the table stands.
  silence: 20000, // After this, the page says that Python has not answered.
};
const SILENT =
  "No answer from Python yet. While it runs, your session is safe, and the table will carry on " +
  "as soon as it answers.";
const GONE = "This table has lost its kernel. Run the cell again for a new one.";
const CLOSED = "The table has closed. Run analyzer play again for a new one.";
const NEAR_MISS = 24; // A click within this many pixels of a spot was meant for the spot.

// ---- Elements

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children); // Strings become text, and never markup.
  return element;
}

function control(className, label, action, key, ...children) {
  const button = make("button", className, ...children);
  button.type = "button";
  button.dataset.action = JSON.stringify(action);
  button.setAttribute("aria-label", label);
  if (key) button.setAttribute("aria-keyshortcuts", key);
  return button;
}

function lettered(label, key) {
  return make("span", "", label, make("kbd", "", key));
}

function toggle(label, action, key, on) {
  const button = control("action toggle", label, [action], key, lettered(label, key));
  button.setAttribute("aria-pressed", on);
  return button;
}

function figures(className, rows) {
  const figure = ([name, text]) => {
    const drawn = make("div", "", make("dt", "", name), make("dd", "", text));
    drawn.dataset.name = name;
    return drawn;
  };
  return make("dl", className, ...rows.map(figure));
}

// Make `shown` look like `wanted`, keeping what elements can be kept. A button that was replaced
// between press and release would lose its click, and a screen reader would lose its place.
function update(shown, wanted) {
  const [olds, news] = [[...shown.childNodes], [...wanted.childNodes]];
  olds.slice(news.length).forEach((old) => old.remove());
  news.forEach((fresh, place) => {
    const old = olds[place];
    if (!old) return shown.append(fresh);
    if (old.isEqualNode(fresh)) return;
    const alike = old.tagName === fresh.tagName && old.dataset?.action === fresh.dataset?.action;
    if (!old.tagName || !alike) return old.replaceWith(fresh);
    for (const name of old.getAttributeNames()) {
      if (!fresh.hasAttribute(name)) old.removeAttribute(name);
    }
    for (const { name, value } of fresh.attributes) old.setAttribute(name, value);
    update(old, fresh);
  });
}

// ---- The parts of the table

function chipClass(view, value) {
  return `chip c${view.chips.findIndex((each) => each.value === value)}`;
}

function chip(view, value) {
  const { label } = view.chips.find((each) => each.value === value);
  return make("span", chipClass(view, value), label);
}

function card({ rank, suit, play, right, spent, whose }) {
  const face = make("div", "face", make("b", "", rank), make("span", "", suit));
  face.append(make("i", "", suit));
  face.classList.toggle("red", "♥♦".includes(suit));
  face.classList.toggle("joker", rank.length > 2);
  face.setAttribute("role", "img");
  face.classList.toggle("down", !rank);
  const name = rank ? rank + suit : "A card, face down";
  face.setAttribute("aria-label", spent ? `${name}, out of play` : name);
  const call = make("small", "call", play);
  if (right !== null) call.append(make("b", right ? "right" : "wrong", right ? " ✓" : " ✗"));
  return make("div", spent ? "card spent" : "card", face, call, make("small", "whose", whose));
}

function hand(className, name, cards) {
  const row = make("div", "hand", ...cards.map(card));
  return make("div", className, make("small", "name", name), row);
}

function place(view, { name, key, chips, raised, total, result, won, action }, number) {
  const stack = (className, values) =>
    make("span", className, ...values.slice(-6).map((value) => chip(view, value)));
  const bet = chips.length - raised;
  const stacks = [stack("stack", chips.slice(0, bet)), stack("stack raise", chips.slice(bet))];
  const label = `${name}: ${total || "no bet"}`;
  const ring = control(number ? "spot side" : "spot", label, action, key, ...stacks);
  if (!view.playing) ring.append(make("kbd", "", key));
  const caption = make("div", "caption", make("small", "", name), make("b", "total", total));
  caption.append(make("b", won ? "result up" : "result", result));
  return make("div", "place", ring, caption);
}

// A lone box has the dealer's hand beside its own. Several have it above them.
function felt(view) {
  const dealer = view.dealer ? [hand("dealer", view.dealer_name, view.dealer)] : [];
  const several = view.boxes.length > 1;
  const boxes = view.boxes.map(({ name, cards, outcome, why, spots, turn }) => {
    const own = hand("cards", name || (dealer.length && !several ? "You" : ""), cards);
    return make(
      "div",
      turn ? "box turn" : "box",
      make("div", "hands", own, ...(several ? [] : dealer)),
      make("p", "verdict", make("b", "outcome", outcome), " ", make("span", "why", why)),
      make("div", "spots", ...spots.map((spot, number) => place(view, spot, number))),
    );
  });
  const drawn = [...(several ? dealer : []), make("div", "boxes", ...boxes)];
  return make("div", several ? "felt several" : "felt lone", ...drawn);
}

function rules(view) {
  const page = make("div", "rules", ...view.rules.map((text) => make("p", "", text)));
  page.tabIndex = 0; // The rules can take the focus, so that keys can scroll them.
  return page;
}

// On a phone the news of a shuffle takes the title's place, since the felt has no room to give.
function head(view, reading) {
  const variant = make("small", "variant", view.title.slice(view.name.length));
  variant.title = view.title;
  const title = make("h3", "", make("span", "", view.name), variant);
  const sign = make("div", "sign", title, make("p", "limits", view.limits));
  const shuffle = make("p", "shuffle", view.shuffle);
  shuffle.setAttribute("role", "status");
  const balance = figures("balance", [["Balance", view.balance]]);
  return make("div", "head", sign, shuffle, balance, toggle("Rules", "rules", "/", reading));
}

function talk(view, waiting) {
  const said = make("div", "talk", make("p", "message", waiting || view.message));
  if (!waiting) said.append(make("p", "remark", view.remark), make("p", "quote", view.quote));
  said.setAttribute("role", "status");
  return said;
}

function tray(view) {
  const chips = view.chips.map(({ value, label, picked }) => {
    const button = control(chipClass(view, value), `${label} chip`, ["pick", value], "", label);
    button.setAttribute("aria-pressed", picked);
    return button;
  });
  const takeBack = control("take-back", "Take back", ["put_down"], "Backspace", "Take back");
  takeBack.setAttribute("aria-pressed", view.taking_back);
  return make("div", "tray", ...chips, takeBack);
}

function actionButton({ label, key, action, enabled, terms, reason, value, best, next }) {
  const note = reason || terms;
  const spoken = [label, note, value && `worth ${value}`, best && "the coach's play"];
  const button = control("action", spoken.filter(Boolean).join(", "), action, key);
  button.append(lettered(label, key), make("small", "terms", note));
  if (value) button.append(make("small", "value", value));
  button.classList.toggle("best", Boolean(best));
  button.classList.toggle("next", Boolean(next));
  button.disabled = !enabled;
  return button;
}

function rail(view) {
  const actions = make("div", "actions", ...view.buttons.map(actionButton));
  if (view.playing) return make("div", "rail playing", actions);
  return make("div", "rail", actions, tray(view));
}

function books(view) {
  const coach = toggle("Coach", "ask_coach", "?", view.coaching);
  const edge = toggle("Edge", "ask_edge", "=", view.shows_edge);
  const keys = "← → or the wheel over the chips: pick one · Backspace: take bets back";
  return make(
    "div",
    "books",
    make("div", "teaching", figures("shoe", view.shoe), make("div", "toggles", coach, edge)),
    figures("ledger", view.ledger),
    make("p", "help", make("span", "", keys), make("span", "", "Click the table to use its keys.")),
  );
}

function guide(view) {
  const section = (title, ...parts) => make("section", "", make("h4", "", title), ...parts);
  const sections = view.pay_tables.map(({ title, lines, edge }) =>
    section(title, figures("pays", lines), make("p", "edge", edge)),
  );
  const lines = view.strategy.map(({ text, in_use }) => make("li", in_use ? "in-use" : "", text));
  if (lines.length) sections.unshift(section("Strategy", make("ol", "lines", ...lines)));
  return make("div", "guide", ...sections);
}

// The stage has a fixed height, so that the buttons never move. The felt gives way.
function layout(view, waiting, reading) {
  const strip = make("div", "strip", figures("standing", view.standing));
  const middle = make("div", "cloth", felt(view), strip, ...(reading ? [rules(view)] : []));
  const stage = make("div", "stage", head(view, reading), middle, talk(view, waiting), rail(view));
  stage.classList.toggle("taking-back", view.taking_back);
  return make("div", "layout", stage, guide(view), books(view));
}

// A felt that overflows is drawn smaller, and stays so, lest the spots move between two bets.
// If that is not enough, it scrolls to the last card of the box in play.
function fitFelt(root) {
  const felt = root.querySelector(".felt");
  if (felt.scrollHeight > felt.clientHeight) root.classList.add("tight");
  const last = root.querySelector(".turn .cards .card:last-child");
  if (!last) return;
  const [room, at] = [felt.getBoundingClientRect(), last.getBoundingClientRect()];
  felt.scrollTop += Math.max(at.bottom - room.bottom, 0) + Math.min(at.top - room.top, 0);
}

// Whether a click is on the felt, and well clear of the cards and the spots.
function isOnBareFelt({ target, clientX: x, clientY: y }) {
  const felt = target.closest(".felt");
  const isNear = (place) => {
    const { left, right, top, bottom } = place.getBoundingClientRect();
    return Math.max(left - x, x - right, top - y, y - bottom) < NEAR_MISS;
  };
  return felt && !target.closest(".card") && ![...felt.querySelectorAll(".place")].some(isNear);
}

// Fit the table again when its room changes. In JupyterLab that room is the notebook's pane.
function keepFitted(el, root) {
  const fit = () => {
    const pane = el.closest(".jp-Notebook");
    if (pane) observer.observe(pane);
    if (pane?.clientHeight) el.style.setProperty("--hilo-pane", `${pane.clientHeight - 8}px`);
    const room = `${root.clientWidth} ${root.querySelector(".stage").clientHeight}`;
    if (room !== root.dataset.room) root.classList.remove("tight");
    root.dataset.room = room;
    fitFelt(root);
  };
  const observer = new ResizeObserver(fit);
  observer.observe(root); // The table may not be in the notebook yet.
  return observer;
}

// ---- The line to Python

// Python answers in order, and each answer has the ticket of its message. So an answer also
// settles every earlier message: it was either done or lost. `changed` is called to redraw.
function connect(model, changed) {
  let unanswered = []; // the messages still to be answered, oldest first
  let step = model.get("view").step; // the step of the last view that the player could take in
  let timers = [];
  let looks = 0; // the number of looks sent since the last answer
  let lookTimer, glanceTimer;
  // Any text in `waiting` is shown in place of the dealer's message.
  const line = { waiting: "", ended: false, send, close, pending };

  function pending() {
    return unanswered.map(({ action }) => action[0]).filter((name) => name !== "look");
  }

  function say(text) {
    if (!line.ended) line.waiting = text;
    changed();
  }

  function end(text) {
    stopWaiting();
    Object.assign(line, { waiting: text, ended: true });
    changed();
  }

  function post(action) {
    const message = { action, seen: step + pending().length, ticket: String(Math.random()) };
    unanswered.push(message);
    try {
      model.send(message)?.catch(() => say(SILENT));
    } catch {
      end(GONE); // Jupyter has closed the table's channel.
    }
  }

  // The page looks ever less often, since a busy kernel must answer every look in the end.
  function lookLater() {
    const look = () => {
      looks += 1;
      lookLater();
      post(["look"]);
    };
    clearTimeout(lookTimer);
    lookTimer = setTimeout(look, PATIENCE.look * Math.min(looks + 1, 15));
  }

  function stopWaiting() {
    [...timers, lookTimer].forEach(clearTimeout);
    looks = 0;
  }

  function startWaiting() {
    stopWaiting();
    lookLater();
    const work = pending().includes("deal") ? "Dealing…" : "Working…";
    timers = [
      setTimeout(() => say(line.waiting || work), PATIENCE.blink),
      setTimeout(say, PATIENCE.silence, SILENT),
    ];
  }

  function send(action) {
    if (line.ended) return;
    // After a silence the player may try again. If the first try did arrive, Python refuses this.
    if (line.waiting === SILENT) unanswered = [];
    const isMove = (name) => MOVES.includes(name);
    // A second move is dropped, since it would be made on a card that is not yet seen.
    if (isMove(action[0]) && pending().some(isMove)) return;
    post(action);
    if (!line.ended) startWaiting();
    changed();
  }

  function answered() {
    const view = model.get("view");
    const place = unanswered.findIndex(({ ticket }) => ticket === view.ticket);
    clearTimeout(glanceTimer);
    if (place >= 0) step = view.step;
    else glanceTimer = setTimeout(() => (step = view.step), PATIENCE.glance);
    unanswered = unanswered.slice(place + 1);
    if (pending().length) startWaiting();
    else stopWaiting();
    say("");
  }

  function kernelChanged(kernel, status) {
    if (kernel.isDisposed || ["restarting", "autorestarting", "dead"].includes(status)) end(GONE);
  }

  function close() {
    stopWaiting();
    model.off("change:view", answered);
    kernelSignals.forEach((signal) => signal?.disconnect(kernelChanged));
  }

  model.on("change:view", answered);
  model.on("table:closed", () => end(CLOSED));
  // JupyterLab tells of a restart or a shutdown. Elsewhere it shows when an action goes unanswered.
  const kernel = model.widget_manager?.kernel;
  const kernelSignals = [kernel?.statusChanged, kernel?.disposed];
  kernelSignals.forEach((signal) => signal?.connect(kernelChanged));
  return line;
}

// ---- The table at work

function render({ model, el }) {
  const root = make("div", "hilo");
  root.tabIndex = 0;
  root.setAttribute("role", "group");
  el.append(root);

  const [line, observer] = [connect(model, draw), keepFitted(el, root)];
  let reading = false; // whether the rules lie over the felt
  let inUse = false; // whether the player has clicked here since the focus was last elsewhere

  function draw() {
    const [view, waiting] = [model.get("view"), line.waiting];
    const hadFocus = root.contains(document.activeElement);
    const wasInUse = inUse;
    update(root, make("div", "", layout(view, waiting, reading)));
    fitFelt(root);
    root.setAttribute("aria-label", `${view.title} practice table`);
    root.dataset.state = line.ended || waiting === SILENT ? "lost" : waiting ? "working" : "live";
    if (line.ended) root.querySelectorAll(":not(.head) > button").forEach((b) => (b.disabled = true));
    root.dataset.unanswered = line.pending().length;
    const focused = document.activeElement;
    if (hadFocus && (!root.contains(focused) || focused.disabled)) {
      root.focus({ preventScroll: true });
    }
    inUse = wasInUse;
  }

  function send(action) {
    reading = action[0] === "rules" && !reading;
    if (action[0] === "rules") draw();
    else line.send(action);
  }

  // A click on the bare felt puts the chip down, unless it only brings the player to the table.
  root.addEventListener("focusout", (event) => {
    if (!root.contains(event.relatedTarget)) inUse = false;
  });

  let lastClicked = null;
  let lastClickAt = 0;
  root.addEventListener("click", (event) => {
    const { target, detail, timeStamp } = event;
    const button = target.closest("button");
    // The browser counts a run of deliberate clicks as one long double-click, so time them here.
    const double = detail > 1 && timeStamp - lastClickAt < PATIENCE.doubleClick;
    lastClickAt = timeStamp;
    // Only a spot takes a double-click as two: elsewhere the second would land on the next play.
    const again = double && !(button?.matches(".spot") && button === lastClicked);
    if (!again && button) send(JSON.parse(button.dataset.action));
    else if (!again && inUse && isOnBareFelt(event)) send(["put_down"]);
    if (!again) lastClicked = button;
    inUse = true;
  });

  let turned = 0; // The wheel's turns are summed, since a trackpad sends many small ones.
  root.addEventListener(
    "wheel",
    (event) => {
      if (!event.target.closest(".tray") || event.ctrlKey) return;
      event.preventDefault();
      turned += event.deltaMode ? 50 * Math.sign(event.deltaY) : event.deltaY;
      if (Math.abs(turned) < 50) return;
      send(["scroll", Math.sign(turned)]);
      turned = 0;
    },
    { passive: false },
  );

  function actionFor(key) {
    if (key === "Escape" && reading) return ["rules"];
    if (key === "Escape" && model.get("view").taking_back) return ["scroll", 0];
    if (key === "ArrowLeft") return ["scroll", -1];
    if (key === "ArrowRight") return ["scroll", 1];
    const button = [...root.querySelectorAll("[aria-keyshortcuts]")].find(
      (one) => one.getAttribute("aria-keyshortcuts").toLowerCase() === key.toLowerCase(),
    );
    return button && JSON.parse(button.dataset.action);
  }

  const isChord = (event) => event.ctrlKey || event.metaKey || event.altKey;

  root.addEventListener("keydown", (event) => {
    if (isChord(event)) return;
    const cell = el.closest(".jp-Cell");
    const action = actionFor(event.key);
    if (event.key === "Escape" && !action) return cell?.focus();
    const presses = event.key === "Enter" || event.key === " ";
    if (action || presses) event.stopPropagation();
    if (action || (event.key === "Enter" && event.repeat)) event.preventDefault();
    if (action && !event.repeat) send(action);
  });

  // JupyterLab would take plain keys for its own, and must still get Ctrl+S. This runs before it.
  const shareKeys = (event) => root.toggleAttribute("data-lm-suppress-shortcuts", !isChord(event));
  window.addEventListener("keydown", shareKeys, true);

  draw();
  return () => {
    line.close();
    observer.disconnect();
    window.removeEventListener("keydown", shareKeys, true);
  };
}

export default { render };
