/** The side panel. It shows what `%tutor weak-spots` does, from the kernel of the notebook in front. */

import type { INotebookTracker } from "@jupyterlab/notebook";
import { refreshIcon, SidePanel, ToolbarButton } from "@jupyterlab/ui-components";
import { Panel, Widget } from "@lumino/widgets";

import { tutorIcon } from "./icon";
import { messageOf, tell } from "./kernel";

export class WeakSpots extends SidePanel {
  private readonly page = new Widget();
  private html = "";
  private requests = 0;

  constructor(private readonly notebooks: INotebookTracker) {
    super({ content: new Panel() });
    this.id = "hinttutor-weak-spots";
    this.title.icon = tutorIcon;
    this.title.caption = "Weak spots";
    this.node.setAttribute("role", "region");
    this.node.setAttribute("aria-label", "Weak spots");
    this.page.addClass("hinttutor-page");
    this.page.node.tabIndex = 0; // So that it scrolls by keyboard.
    this.addWidget(this.page);
    const onClick = (): void => void this.refresh();
    this.toolbar.addItem("refresh", new ToolbarButton({ icon: refreshIcon, label: "Refresh", onClick }));
    notebooks.currentChanged.connect(onClick);
  }

  async refresh(): Promise<void> {
    const notebook = this.notebooks.currentWidget;
    const request = ++this.requests;
    if (!this.isVisible) {
      return;
    }
    if (!this.html) {
      this.say(notebook ? "Waiting for the kernel …" : "Open a notebook to see your weak spots.");
    }
    await notebook?.sessionContext.ready;
    const answer =
      notebook && (await tell(notebook, "weak-spots").catch((error: unknown) => messageOf(error)));
    if (!answer || request !== this.requests) {
      return;
    }
    if (typeof answer === "string" || !answer.html) {
      this.say(typeof answer === "string" ? answer : answer.printed);
    } else if (answer.html !== this.html) {
      // As trusted as the output of any cell that has just run. The kernel escapes the student's text.
      this.page.node.innerHTML = this.html = answer.html;
    }
  }

  protected override onAfterShow(): void {
    void this.refresh();
  }

  private say(text: string): void {
    const paragraph = document.createElement("p");
    paragraph.textContent = text;
    this.page.node.replaceChildren(paragraph);
    this.html = "";
  }
}
