"""A notebook in a browser, as a student works it."""

import os
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

THEORY = "I think the bug is because"
START = "%load_ext hinttutor_ext\n%config HintTutor.struggle_minutes = 0"
_NOTEBOOK = "window.jupyterapp?.shell.currentWidget"


def answer(panel, prompt, text):
    box = panel.get_by_label(prompt)
    box.fill(text)
    box.press("Enter")


class NotebookPage:
    def __init__(self, page, front_end, path):
        self.page, self.front_end, self.path = page, front_end, path
        self.region, self.line, self.expression = (
            page.locator(f".hinttutor-mark-{kind}") for kind in ("region", "line", "expression")
        )
        self.wait_for_kernel()

    def wait_for_kernel(self):
        self.page.wait_for_function(f"{_NOTEBOOK}?.sessionContext?.session?.kernel?.status === 'idle'")
        expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)

    def command(self, name, **arguments):
        self.page.evaluate(
            "([n, a]) => window.jupyterapp.commands.execute(n, a).then(() => {})", [name, arguments]
        )

    def save_and_reload(self):
        self.page.evaluate(f"{_NOTEBOOK}.context.save()")
        self.reload()

    def reload(self):
        self.page.reload()
        self.wait_for_kernel()

    def restart_kernel(self):
        self.page.evaluate(f"{_NOTEBOOK}.sessionContext.restartKernel()")
        self.wait_for_kernel()

    def cell(self, text):
        return self.page.locator(".jp-CodeCell").filter(has=self.page.locator(".cm-content", has_text=text))

    def edit(self, text, old="", new=""):
        """Go to the cell that holds `text`, and replace `old` in it with `new`."""
        self.page.evaluate(
            """async ([text, old, replacement]) => {
                const notebook = window.jupyterapp.shell.currentWidget.content;
                notebook.activeCellIndex = notebook.widgets.findIndex(
                    ({model}) => model.type === "code" && model.sharedModel.getSource().includes(text));
                await notebook.scrollToCell(notebook.activeCell);
                const cell = notebook.activeCell.model.sharedModel;
                const start = cell.getSource().indexOf(old);
                cell.updateSource(start, start + old.length, replacement);
            }""",
            [text, old, new],
        )
        self.cell(text).locator(".cm-content").click()

    def run(self, text, old="", new=""):
        self.edit(text, old, new)
        self.command("notebook:run-cell")
        return self.cell(text).locator(".ht-live")

    def inspect(self, name, part, *, whole_page=False):
        """Has axe check one state. If HINTTUTOR_SCREENSHOTS is a folder, saves both themes there."""
        folder = os.environ.get("HINTTUTOR_SCREENSHOTS")
        for theme in ("Dark", "Light") if folder else ("Light",):
            self.use_theme(theme)
            assert not (findings := self.serious_findings(part)), findings
            if folder:
                picture = Path(folder, f"{self.front_end}-{name}-{theme.lower()}.png")
                (self.page if whole_page else part).screenshot(path=picture)

    def use_theme(self, theme):
        body = self.page.locator("body")
        if body.get_attribute("data-jp-theme-name") != f"JupyterLab {theme}":
            self.command("apputils:change-theme", theme=f"JupyterLab {theme}")
            expect(body).to_have_attribute("data-jp-theme-name", f"JupyterLab {theme}")
            expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)

    def serious_findings(self, part):
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(Axe().axe_script)
        violations = part.evaluate("async part => (await axe.run(part)).violations")
        return [
            (violation["id"], node["html"], node["failureSummary"])
            for violation in violations
            if violation["impact"] in ("serious", "critical")
            for node in violation["nodes"]
        ]
