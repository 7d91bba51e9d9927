// Draws the view that Python sends, and sends back what the player did. No rule lives here.

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children); // strings become text, never markup
  return element;
}

function lettered(label, key) {
  return make("span", "", label, make("kbd", "", key));
}

function render({ model, el }) {
  const root = make("div", "hilo");
  root.tabIndex = 0;
  root.setAttribute("role", "group");
  root.dataset.lmSuppressShortcuts = "true"; // or JupyterLab takes the keys for its own
  const felt = make("div", "felt");
  const rail = make("div", "rail");
  const ledger = make("div", "ledger");
  const message = make("p", "message"); // kept across draws, so that screen readers announce it
  message.setAttribute("role", "status");
  root.append(felt, message, rail, ledger);
  el.append(root);

  const send = (...action) => model.send({ action });
  let keys = new Map();

  function control(className, label, action, key, ...children) {
    const button = make("button", className, ...children);
    button.type = "button";
    button.dataset.action = action.join(" ");
    button.setAttribute("aria-label", label);
    button.addEventListener("click", () => send(...action));
    if (key) {
      keys.set(key, action);
      button.setAttribute("aria-keyshortcuts", key);
    }
    return button;
  }

  function hand(cards) {
    const drawn = cards.map(({ rank, suit, play }) => {
      const marks = [make("b", "", rank), make("span", "", suit), make("i", "", suit)];
      const face = make("div", "face", ...marks);
      face.classList.toggle("red", "♥♦".includes(suit));
      return make("div", "card", face, make("small", "", play));
    });
    return make("div", "hand", ...drawn);
  }

  function draw() {
    const view = model.get("view");
    const focused = root.contains(document.activeElement) ? document.activeElement : null;
    const colour = (value) => `chip c${view.chips.findIndex((chip) => chip.value === value)}`;
    keys = new Map([
      ["ArrowLeft", ["scroll", -1]],
      ["ArrowRight", ["scroll", 1]],
      ["Escape", ["put_down"]],
    ]);
    root.setAttribute("aria-label", `${view.title} practice table`);

    function spot({ name, key, pays, chips, total, won, action }, number) {
      const stack = chips.slice(-6).map((value, height) => {
        const chip = make("span", colour(value), String(value));
        chip.style.marginTop = `${-9 * height}px`;
        return chip;
      });
      const ring = control("spot", `${name}: ${total || "no bet"}`, action, key, ...stack);
      ring.title = pays; // a side bet's table is too long for the felt
      ring.classList.toggle("side", number > 0);
      if (!view.playing) ring.append(make("kbd", "", key));
      const result = make("b", `won ${won.startsWith("+") ? "up" : ""}`, won);
      const caption = [make("small", "", name), make("b", "total", total), result];
      return make("div", "place", ring, make("div", "caption", ...caption));
    }

    const boxes = view.boxes.map((box) => {
      const spots = make("div", "spots", ...box.spots.map(spot));
      const drawn = make("div", "box", hand(box.cards), make("div", "outcome", box.outcome), spots);
      drawn.classList.toggle("turn", box.turn && view.boxes.length > 1);
      return drawn;
    });
    const pays = view.pays.flatMap(([line, odds]) => [make("dt", "", line), make("dd", "", odds)]);
    const sign = make("div", "sign", make("h3", "", view.title), make("p", "limits", view.limits));
    const dealer = make("div", "dealer");
    if (view.dealer) dealer.append(make("small", "", "Dealer"), hand(view.dealer));
    felt.replaceChildren(
      make("div", "top", sign, dealer, make("dl", "pays", ...pays)),
      make("div", `boxes ${boxes.length > 1 ? "several" : ""}`, ...boxes),
    );
    message.replaceChildren(view.message, make("span", "remark", view.remark));

    const chips = view.chips.map(({ value, picked }) => {
      const chip = control(colour(value), `${value} chip`, ["pick", value], "", String(value));
      chip.setAttribute("aria-pressed", picked);
      return chip;
    });
    const buttons = view.buttons.map(({ label, key, action, enabled, value, best }) => {
      const spoken = value ? `${label}, worth ${value}${best ? ", best" : ""}` : label;
      const button = control("action", spoken, action, key, lettered(label, key));
      if (value) button.append(make("small", "value", `${best ? "★ " : ""}${value}`));
      button.classList.toggle("best", Boolean(best));
      button.disabled = !enabled;
      return button;
    });
    const coach = control("action coach", "Coach", ["ask_coach"], "?", lettered("Coach", "?"));
    coach.setAttribute("aria-pressed", view.coaching);
    rail.replaceChildren(make("div", "tray", ...chips), make("div", "actions", ...buttons), coach);

    const entries = [["Balance", view.balance], ...view.ledger].map(([name, amount]) =>
      make("div", name.toLowerCase(), make("small", "", name), make("b", "", amount)),
    );
    const help = make("p", "help", "← → or the wheel: pick a chip · Esc: put it down");
    ledger.replaceChildren(...entries, help);

    if (focused) {
      const same = [...root.querySelectorAll("button:enabled")].find(
        (button) => button.dataset.action === focused.dataset.action,
      );
      (same || root).focus({ preventScroll: true });
    }
  }

  felt.addEventListener("click", (event) => {
    if (!event.target.closest("button")) send("put_down");
  });

  let turned = 0; // a trackpad sends many small steps
  root.addEventListener(
    "wheel",
    (event) => {
      if (model.get("view").playing || event.ctrlKey) return;
      event.preventDefault();
      turned += event.deltaMode ? 50 * Math.sign(event.deltaY) : event.deltaY;
      if (Math.abs(turned) < 50) return;
      send("scroll", Math.sign(turned));
      turned = 0;
    },
    { passive: false },
  );

  root.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const action = keys.get(event.key) || keys.get(event.key.toLowerCase());
    if (action || event.key === "Enter" || event.key === " ") event.stopPropagation();
    if (!action) return;
    event.preventDefault();
    if (!event.repeat) send(...action);
  });

  model.on("change:view", draw);
  draw();
  return () => model.off("change:view", draw);
}

export default { render };
