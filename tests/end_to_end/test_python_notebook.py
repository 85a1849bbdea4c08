"""Views in JupyterLab, in a real browser."""

import io
import json
import os
import re
import subprocess
import sys

import pytest
from browser import Page
from driver import ROOT, read_picture
from python_package import ENVIRONMENT
from window import PATIENCE, eventually

CELLS = [
    """
import threading
from IPython.display import clear_output
def go_on():
    while easel.is_open():
        easel.imshow(np.uint8([[[10, 200, 30]]]), name="<b>first</b>")
        started.set()
        time.sleep(0.1)
started = threading.Event()
for step in range(3):
    clear_output()
    easel.text("step", step)
threading.Thread(target=go_on).start()
started.wait();""",
    """
while (level := easel.slider("level", 50, 0, 255)) != 255:
    easel.imshow(np.uint8([[[level, 0, 0]]]))
    time.sleep(0.01)
address = easel.imshow(np.uint8([[[0, 0, 222]]])).viewer.address
easel.close()
print("address:", address)""",
    "easel.imshow(np.uint8([[[90, 0, 90]]]));",
]


class Lab(Page):
    """The tab, and the pages that its outputs frame."""

    def __init__(self, browser, url):
        super().__init__(browser, url, size=(1000, 900), ready=".jp-Cell")
        kernel = "jupyterapp.shell.currentWidget?.sessionContext.session?.kernel?.status"
        eventually(lambda: self.evaluate(kernel) == "idle", "the kernel")

    def run_cell(self, index):
        self.evaluate(f"jupyterapp.shell.currentWidget.content.activeCellIndex = {index}")
        self.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")

    def restart_kernel(self):
        """Waits for the new one, as a server that is stopped meanwhile never ends."""
        self.evaluate("void jupyterapp.shell.currentWidget.sessionContext.restartKernel().then(() => (isBack = true))")
        eventually(lambda: self.evaluate("window.isBack"), "the new kernel")

    def frame_of(self, index):
        return f".jp-Cell[data-windowed-list-index='{index}'] iframe"

    def color_in(self, index):
        """Of the middle of that cell's picture, if it stands between the panel and a colour bar."""
        eventually(lambda: self.read(self.frame_of(index), "title"), f"the output of cell {index}")
        self.read(self.frame_of(index), "scrollIntoView({block: 'center'})")
        x, y = self.point(self.frame_of(index))
        return read_picture(io.BytesIO(self.screenshot()))[y, x + 112, :3]

    def expect_color(self, index, color):
        eventually(lambda: abs(self.color_in(index) - color).max() <= 3, f"{color} in cell {index}")

    def in_frame(self, index, expression):
        root = self.call("DOM.getDocument")["root"]["nodeId"]
        node = self.call("DOM.querySelector", nodeId=root, selector=self.frame_of(index))["nodeId"]
        frame = self.call("DOM.describeNode", nodeId=node)["node"]["frameId"]
        context = self.call("Page.createIsolatedWorld", frameId=frame)["executionContextId"]
        reply = self.call("Runtime.evaluate", expression=expression, contextId=context, returnByValue=True)
        return reply["result"].get("value", "")

    def click_end_of_slider(self, index):
        box = eventually(
            lambda: self.in_frame(index, "document.querySelector('.slider')?.getBoundingClientRect().toJSON()"),
            "a slider",
        )
        left, top = self.point(self.frame_of(index), 0, 0)
        end = (left + box["right"] - 2, top + box["y"] + box["height"] / 2)
        self.drag(end, end)


@pytest.fixture
def lab(browser, tmp_path):
    pytest.importorskip("jupyterlab")
    notebook = json.loads((ROOT / "python/examples/tour.ipynb").read_text())
    notebook["cells"] = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    for index, code in enumerate(CELLS):
        notebook["cells"].append({**notebook["cells"][0], "id": f"own{index}", "source": "import time\n" + code})
    (tmp_path / "a.ipynb").write_text(json.dumps(notebook))
    folders = dict.fromkeys(("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"), str(tmp_path / ".own"))
    flags = ["--ip=127.0.0.1", "--port=0", "--no-browser", "--allow-root", "--expose-app-in-browser"]
    offline = ["--LabApp.news_url=None", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    log = tmp_path / "lab.log"
    with log.open("w") as file:
        command = [sys.executable, "-m", "jupyterlab", *flags, *offline, "--LabApp.extension_manager=readonly"]
        server = subprocess.Popen(command, cwd=tmp_path, env=os.environ | ENVIRONMENT | folders, stderr=file)
    try:
        found = eventually(lambda: re.search(r"(http://127.0.0.1:\d+)/lab(\?token=\w+)\n", log.read_text()), "Jupyter")
        yield Lab(browser, f"{found[1]}/doc/tree/a.ipynb{found[2]}")
    finally:
        server.terminate()
        server.wait(PATIENCE)


def test_each_cell_has_a_live_output_with_its_controls_and_no_port(lab):
    # The example's rings are 1 in the middle, at the top of viridis.
    lab.run_cell(0)
    eventually(lambda: abs(lab.color_in(0) - [253, 231, 37]).max() <= 12, "the rings")
    lab.click_end_of_slider(0)
    labels = "document.querySelector('#labels').innerText"
    eventually(lambda: "rings, n 15, (16, 256, 256) guessed as nhw" in lab.in_frame(0, labels), "the last picture")

    lab.run_cell(1)
    colors = set()
    eventually(lambda: colors.add(tuple(lab.color_in(1))) or len(colors) > 3, "the plugin playing")

    # This output is cleared, and then fed by a thread, which must not follow the next cell.
    lab.run_cell(2)
    lab.expect_color(2, [10, 200, 30])
    eventually(lambda: lab.in_frame(2, labels).startswith("<b>first</b>"), "the name as text")

    # The slider reaches a cell that is still running, and the last picture outlives its viewer.
    lab.run_cell(3)
    lab.expect_color(3, [50, 0, 0])
    lab.click_end_of_slider(3)
    lab.expect(".jp-Cell[data-windowed-list-index='3'] .jp-OutputArea", "address: None")
    lab.expect_color(3, [0, 0, 222])
    lab.expect_color(2, [10, 200, 30])

    lab.run_cell(4)
    lab.expect_color(4, [90, 0, 90])
    assert lab.in_frame(4, "document.body.className") == ""
    lab.restart_kernel()
    eventually(lambda: lab.in_frame(4, "document.body.className") == "ended", "the end of an output with no kernel")
    lab.expect_color(4, [90, 0, 90])
