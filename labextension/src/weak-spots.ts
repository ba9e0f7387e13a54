/** The side panel. It shows what `%tutor weak-spots` does, from the kernel of the notebook in front. */

import type { INotebookTracker } from "@jupyterlab/notebook";
import { Widget } from "@lumino/widgets";

import { tutorIcon } from "./icon";
import { messageOf, tell } from "./kernel";

export class WeakSpots extends Widget {
  private readonly page = document.createElement("div");
  private html = "";
  private requests = 0;

  constructor(private readonly notebooks: INotebookTracker) {
    super({ tag: "section" });
    this.id = "hinttutor-weak-spots";
    this.title.icon = tutorIcon;
    this.title.caption = this.node.ariaLabel = "Weak spots";
    const button = document.createElement("button");
    button.textContent = "Refresh";
    button.onclick = () => void this.refresh();
    this.node.append(this.page, button);
    notebooks.currentChanged.connect(() => void this.refresh());
  }

  async refresh(): Promise<void> {
    if (!this.isVisible) {
      return;
    }
    const request = ++this.requests;
    const html = await this.fetch().catch((error: unknown) => paragraph(messageOf(error)));
    if (request === this.requests) {
      this.display(html);
    }
  }

  protected override onAfterShow(): void {
    void this.refresh();
  }

  private async fetch(): Promise<string> {
    const notebook = this.notebooks.currentWidget;
    if (!notebook) {
      return paragraph("Open a notebook to see your weak spots.");
    }
    this.display(this.html || paragraph("Waiting for the kernel …"));
    await notebook.sessionContext.ready;
    const { shown, printed } = await tell(notebook, "weak-spots");
    return (shown?.["text/html"] as string | undefined) ?? paragraph(printed);
  }

  /** The kernel's HTML is as trusted as any fresh output. It stays as it is, unfolded, unless it has changed. */
  private display(html: string): void {
    if (html !== this.html) {
      this.page.innerHTML = this.html = html;
    }
  }
}

function paragraph(text: string): string {
  const element = document.createElement("p");
  element.textContent = text;
  return element.outerHTML;
}
