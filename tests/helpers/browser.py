"""Runs a script in a page, in headless Chromium."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
needs_chromium = pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not on PATH")
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--virtual-time-budget=60000",
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
]


def evaluate(page, body, folder):
    """What the body of an async function returns, once the page has loaded."""
    probe = f"""<script>addEventListener("load", async () => {{
        const answer = await (async () => {{ {body} }})().catch((error) => ({{ error: String(error) }}));
        document.body.textContent = `answer:${{JSON.stringify(answer)}}:end`;
    }})</script>"""
    file = folder / "probed.html"
    file.write_text(page + probe, encoding="utf-8")
    command = [CHROMIUM, *FLAGS, f"--user-data-dir={folder / 'profile'}", "--dump-dom", file.as_uri()]
    dom = subprocess.run(command, capture_output=True, check=True, timeout=300).stdout.decode()
    answer = json.loads(html.unescape(re.search(r"<body>answer:(.*):end</body>", dom)[1]))
    assert "error" not in answer, answer
    return answer
