"""JupyterLab in Chromium. Set CHROMIUM if the browser is not on PATH."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from uuid import uuid4

from tests.practice.browser import PATIENCE, chromium


@contextmanager
def jupyterlab(home):
    """Serves a folder, and gives its address."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = {
        "ServerApp": {"ip": "127.0.0.1", "port": port, "allow_root": True, "open_browser": False},
        "IdentityProvider": {"token": "test"},
        "LabApp": {
            "news_url": None,
            "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
            "extension_manager": "readonly",
        },
    }
    saving = home / "lab/user-settings/@jupyterlab/docmanager-extension/plugin.jupyterlab-settings"
    saving.parent.mkdir(parents=True)
    saving.write_text(json.dumps({"autosave": False}))  # or it would pass for Ctrl+S
    (home / "jupyter_server_config.json").write_text(json.dumps(settings))
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR")
    environment = os.environ | dict.fromkeys(folders, str(home))
    command = [sys.executable, "-m", "jupyterlab"]
    with subprocess.Popen(command, cwd=home, env=environment, stderr=subprocess.DEVNULL) as server:
        try:
            for _ in range(300):
                with socket.socket() as probe:
                    if not probe.connect_ex(("127.0.0.1", port)):
                        break
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()
            with suppress(subprocess.TimeoutExpired):
                server.wait(15)
            server.kill()  # it may never finish stopping a kernel that is still restarting


@contextmanager
def running(home, address, code):
    """Opens a new notebook of one cell, starts that cell, and gives the page."""
    from nbformat import v4, write
    from playwright.sync_api import expect

    name = f"{uuid4().hex[:8]}.ipynb"
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    write(v4.new_notebook(cells=[v4.new_code_cell(code)], metadata=kernel), home / name)
    expect.set_options(timeout=PATIENCE)
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1400, "height": 1000})
        page.set_default_timeout(PATIENCE)
        page.goto(f"{address}/doc/tree/{name}?token=test")
        # Wait for the kernel by name: the toolbar's indicator says "idle" before there is one,
        # and running a cell then opens a dialog that covers the notebook.
        expect(page.locator("#jp-main-statusbar")).to_contain_text("(ipykernel) | Idle")
        page.locator(".jp-Cell .cm-content").first.click()
        page.keyboard.press("Control+Enter")
        yield page
