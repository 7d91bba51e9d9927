"""No text of any game's report runs out of its box, on paper or on a phone."""

import pytest

from analyzer import report
from analyzer.games import SHIPPED
from tests.practice.browser import chromium

pytestmark = pytest.mark.slow

PIXELS = 96 / 25.4  # in a millimetre
MARGINS = 30
WIDTHS = {"A4": (210 - MARGINS) * PIXELS, "Letter": (215.9 - MARGINS) * PIXELS, "phone": 360}

# On a screen, a wide table may scroll within the page. On paper it can't.
OVERFLOWS = """() => {
  const flaws = [], width = document.documentElement.clientWidth;
  const outside = (inner, outer) => inner.left < outer.left - 1 || inner.right > outer.right + 1;
  const scrolls = (element) => element && (getComputedStyle(element).overflowX === "auto");
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    if (!texts.currentNode.data.trim()) continue;
    const range = document.createRange();
    range.selectNode(texts.currentNode);
    const text = range.getBoundingClientRect();
    if (!text.width) continue; // A phone hides a return table's header.
    let box = texts.currentNode.parentElement;
    for (; box && !scrolls(box); box = box.parentElement) {
      const isBox = getComputedStyle(box).display !== "inline";
      if (isBox && outside(text, box.getBoundingClientRect())) {
        flaws.push(texts.currentNode.data);
        break;
      }
    }
  }
  for (const table of document.querySelectorAll(".charts table")) {
    const at = table.getBoundingClientRect();
    const next = table.nextElementSibling?.getBoundingClientRect();
    if (next && next.top < at.bottom - 1 && next.left < at.right) flaws.push("charts overlap");
  }
  return document.documentElement.scrollWidth > width ? ["the page scrolls", ...flaws] : flaws;
}"""


# Each table's kind, whether it is cut off, whether it says so, and whether its names stay in view.
SCROLLING = """() => [...document.querySelectorAll(".scroll, .charts")].map((room) => {
  room.scrollLeft = 9999;
  const name = room.querySelector("tbody tr > *").getBoundingClientRect();
  return [
    room.className.trim().split(" ").pop(),
    room.scrollLeft > 1,
    parseFloat(getComputedStyle(room, "::before").paddingBottom) > 10,
    !name.width || name.left >= room.getBoundingClientRect().left - 1,
  ];
})"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


def overflows(browser, html):
    found = {}
    for name, width in WIDTHS.items():
        page = browser.new_page(viewport={"width": round(width), "height": 900})
        page.emulate_media(media="screen" if name == "phone" else "print")
        page.set_content(html)
        if flaws := page.evaluate(OVERFLOWS):
            found[name] = sorted(set(flaws))[:5]
        page.close()
    return found


@pytest.mark.parametrize("name", SHIPPED)
def test_no_text_overflows_its_box_and_no_table_is_cut_off_in_silence(browser, name):
    page = report(SHIPPED[name](), out="report.html", hands=1000).read_text("utf-8")
    assert overflows(browser, page) == {}
    squeezed = "<style>table { table-layout: fixed; width: 90px !important }</style></head>"
    assert overflows(browser, page.replace("</head>", squeezed)).keys() == WIDTHS.keys()

    for width in (360, 720):
        screen = browser.new_page(viewport={"width": width, "height": 900})
        screen.set_content(page)
        for kind, is_cut_off, says_so, shows_names in screen.evaluate(SCROLLING):
            assert (says_so, shows_names) == (is_cut_off, True), (kind, width)
            # On a phone, the return tables and the charts fit.
            assert width > 360 or not is_cut_off or kind in ("grid", "figures"), kind
        screen.close()


def test_lines_of_one_outcome_are_told_apart_and_a_large_pay_has_its_commas():
    page = report(SHIPPED["hilo"](), out="report.html", hands=1000).read_text("utf-8")
    assert "Cash out, returning 1.17 for 1" in page
    assert ">Cash out<" not in page
    assert "4,778,539.91 to 1" in page
    assert "4778539" not in page
    assert all(f"returning {amount} for 1" in page for amount in ("6.435", "2.145", "1.8386"))
    assert ">0.8386 to 1<" in page
