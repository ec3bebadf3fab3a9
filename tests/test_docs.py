"""Runs the Python examples of each page that has the line `<!-- tested -->`.

`<!-- tested: scipy, dask -->` names the optional packages without which the page is skipped. A
page's blocks run in order in one namespace; one fenced as `py` rather than `python` is left out.
A page that sets an environment variable gets a process of its own.
"""

import re
import runpy

import pytest

from tests.processes import ROOT, output_of, python

MARK = re.compile(r"^<!-- tested(?::(.*))? -->$", re.MULTILINE)
BLOCK = re.compile(r"^```python\n(.*?)^```$", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\(([\w./-]+\.\w+)?(?:#([\w-]+))?\)")
PAGES = [
    page
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
    if MARK.search(page.read_text(encoding="utf-8"))
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_examples_run(page, tmp_path, monkeypatch):
    text = page.read_text(encoding="utf-8")
    for package in (MARK.search(text)[1] or "").replace(",", " ").split():
        pytest.importorskip(package)
    code = ""
    for block in BLOCK.finditer(text):
        # Blank lines in front make a traceback show the page's own line.
        code += "\n" * (text.count("\n", 0, block.start(1)) - code.count("\n")) + block[1]
    assert code
    monkeypatch.chdir(tmp_path)
    if "os.environ[" in code:
        output_of(python("-c", code))
    else:
        exec(compile(code, str(page), "exec"), {"__name__": "__main__"})


def test_the_chart_shows_the_figures_of_the_table():
    chart = runpy.run_path(str(ROOT / "scripts" / "draw_chart.py"))["chart"]
    assert (ROOT / "docs" / "performance.svg").read_text() == chart()


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere_and_the_readme_lists_every_page():
    broken = []
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for file, anchor in LINK.findall(page.read_text(encoding="utf-8")):
            target = page.parent / file if file else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {file}#{anchor}")
    assert not broken
    listed = {file for file, _ in LINK.findall((ROOT / "README.md").read_text(encoding="utf-8"))}
    assert {f"docs/{page.name}" for page in ROOT.glob("docs/*.md")} <= listed
