import html
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from support import CAVERN, halfword

BROWSER = next(filter(None, map(shutil.which, ("chromium", "google-chrome", "chromium-browser"))), None)
DRIVER = """<script>addEventListener("load", () => {
  const figure = document.querySelector("figure"), image = figure.querySelector("img"), widths = [image.clientWidth];
  for (const label of ["Zoom in", "Zoom in", "Zoom out"]) {
    figure.querySelector(`[aria-label="${label}"]`).click();
    widths.push(image.clientWidth);
  }
  const pictures = [...document.images].map(image => image.naturalWidth), text = document.body.innerText;
  const fetched = performance.getEntriesByType("resource").length;
  document.title = JSON.stringify({widths, pictures, text, fetched});
})</script>"""


@pytest.mark.skipif(not BROWSER and not os.environ.get("CI"), reason="needs Chromium")
def test_the_report_in_a_browser(here):
    hostile = "<img src=x onerror=document.body.remove()>&amp;.lns"
    Path(hostile).touch()
    for source in CAVERN:
        shutil.copy(source, here)
    Path("halfword.toml").write_text(f'[levels.cavern]\nsources = "*.png"\n[levels."a&b\'"]\nsources = "{hostile}"')
    halfword("build", "--report", "report.html")
    Path("driven.html").write_text(Path("report.html").read_text() + DRIVER)

    quiet = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"
    options = [f"--{option}" for option in f"{quiet} disable-sync window-size=1200,800 dump-dom".split()]
    options += [f"--user-data-dir={here / 'profile'}", *["--no-sandbox"] * (os.geteuid() == 0)]
    page = subprocess.check_output([BROWSER, *options, (here / "driven.html").as_uri()], text=True, timeout=120)
    seen = json.loads(html.unescape(re.search("<title>(.*)</title>", page)[1]))
    assert (seen["widths"], seen["pictures"], seen["fetched"]) == ([720, 1440, 2880, 1440], [720, 720, 144], 0)
    assert f"warning: {hostile}: has no lines" in seen["text"]
    assert f"{Path('build/levels/cavern/cavern_beta.tree').stat().st_size:,}" in seen["text"]
