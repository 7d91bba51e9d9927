"""The practice table's page in Chromium. Set CHROMIUM if the browser is not on PATH.

The test carries each action to Python itself, and the page's clock stands still until the test
moves it, so nothing here depends on how busy the machine is.
"""

import os
import re
import shutil
from contextlib import contextmanager
from pathlib import Path

from analyzer import practice
from analyzer.practice.session import Session
from analyzer.practice.table import Table
from analyzer.rules.game import shoe_for

FOLDER = Path(practice.__file__).parent
PATIENCE = 120_000  # milliseconds
HOST = """async ([source, view]) => {
  const script = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  const listeners = {};
  window.sent = [];
  window.answer = (next) => { view = next; listeners["change:view"](); };
  const model = {
    get: () => view,
    on: (name, listener) => { listeners[name] = listener; },
    send: (message) => void sent.push(message),
  };
  (await import(script)).default.render({ model, el: document.querySelector("main") });
}"""
# The text that is cut off, out of its box, overprinted or under a card.
FLAWS = """() => {
  const table = document.querySelector(".hilo").getBoundingClientRect();
  const marks = []; // every piece of text, and the whole of each card
  const texts = document.createTreeWalker(document.querySelector(".hilo"), NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const range = document.createRange();
    range.selectNode(texts.currentNode);
    const owner = texts.currentNode.parentElement;
    if (owner.matches(".face i, .spot .chip, .variant")) continue; // these may be cut short
    for (const at of range.getClientRects()) marks.push({ at, owner });
  }
  for (const owner of document.querySelectorAll(".face")) {
    marks.push({ at: owner.getBoundingClientRect(), owner });
  }
  const flaws = [];
  for (const [i, { at, owner }] of marks.entries()) {
    const room = owner.closest(".box")?.getBoundingClientRect() ?? table;
    if (at.left < room.left - 1 || at.right > room.right + 1) flaws.push([owner.textContent]);
    for (const { at: other, owner: second } of marks.slice(i + 1)) {
      const card = owner.closest(".face");
      if (card && card === second.closest(".face")) continue;
      const overlaps = owner === card && second.closest(".hand") === owner.closest(".hand");
      const covers = card && second.matches(".face") && owner.compareDocumentPosition(second) & 2;
      const across = Math.min(at.right, other.right) - Math.max(at.left, other.left);
      const down = Math.min(at.bottom, other.bottom) - Math.max(at.top, other.top);
      if (overlaps || covers || across < 1 || down < 4) continue; // cards may lie on one another
      flaws.push([owner.textContent, second.textContent]);
    }
  }
  return flaws;
}"""

# What a player needs, but would have to scroll the felt or the buttons to see.
OUT_OF_VIEW = """() => [...document.querySelectorAll(".felt, .actions")].flatMap((part) => {
  const room = part.getBoundingClientRect();
  return [...part.querySelectorAll(".card, .verdict, .spot, .caption, .action")].filter((each) => {
    const at = each.getBoundingClientRect();
    return at.top < room.top - 1 || at.bottom > Math.min(room.bottom, innerHeight) + 1;
  }).map((each) => `${each.className}: ${each.textContent}`);
})"""


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    path = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert path, "this check needs chromium on PATH"
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=quiet)
        yield browser
        browser.close()


def picture(table, name):
    """Set SCREENSHOTS to a folder to keep them."""
    if folder := os.environ.get("SCREENSHOTS"):
        table.screenshot(path=Path(folder, f"{name}.png"), style=".hilo { outline: 0 !important }")


def table_of(game, shoe=None, **options):
    usual = {"bankroll": 1000, "chips": (1, 5, 25, 100), "minimum": 1, "maximum": 500, "seed": 1}
    return Table(game, shoe_for(game, shoe), **usual | options)


class Player:
    def __init__(self, browser, game, shoe=None, **options):
        self.table = table_of(game, shoe, **options)
        self.session = Session(self.table)
        self.page = page = browser.new_page(viewport={"width": 900, "height": 1000})
        self.errors = []
        page.on("pageerror", lambda error: self.errors.append(error))
        page.set_default_timeout(PATIENCE)
        page.clock.install(time=0)
        page.set_content('<body style="margin: 0; min-height: 3000px"><main></main><p><input>')
        page.add_style_tag(path=FOLDER / "table.css")
        page.evaluate(HOST, [(FOLDER / "table.js").read_text("utf-8"), self.session.view()])
        page.clock.pause_at(10**6)

    def answer(self):
        """Let Python answer all that the page has sent, and say what that was."""
        messages = self.page.evaluate("sent.splice(0)")
        for message in messages:
            self.page.evaluate("answer", self.session.answer(message))
        return [message["action"] for message in messages]

    def button(self, name):
        return self.page.get_by_role("button", name=re.compile(rf"^{name}($|[:,])"))

    def click(self, *names):
        for name in names:
            self.button(name).click()
            self.answer()

    def press(self, keys):
        self.page.locator(".hilo").focus()
        for key in keys.split():
            self.page.keyboard.press(key)
            self.answer()

    def sees(self, selector):
        return self.page.locator(selector).all_text_contents()

    def figures(self, selector):
        return dict(zip(self.sees(f"{selector} dt"), self.sees(f"{selector} dd"), strict=True))
