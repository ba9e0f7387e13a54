/** The one action behind the toolbar button, the palette's command and the shortcut. */

import { Notification } from "@jupyterlab/apputils";
import { type Cell, CodeCell } from "@jupyterlab/cells";
import { type Notebook, NotebookActions, type NotebookPanel } from "@jupyterlab/notebook";

import { codeCellsAround } from "./cells";
import type { Switch } from "./switch";

const BOX = ".hinttutor:not(.jupyter-widgets-disconnected) .ht-form:not([style*='none']) input";
/** Widgets are drawn a little after their cell has finished. */
const DRAWING_MILLISECONDS = 5000;

export class Asker {
  private readonly justFailed = new WeakMap<Notebook, Cell | null>();

  constructor(
    private readonly tutor: Switch,
    private readonly mayRerun: () => boolean,
  ) {
    NotebookActions.executed.connect((_, { notebook, cell, error }) => {
      // A cell that was skipped after an earlier one failed has no count.
      if (cell instanceof CodeCell && cell.model.executionCount !== null) {
        this.justFailed.set(notebook, error ? cell : null);
      }
    });
  }

  async ask(panel: NotebookPanel): Promise<void> {
    const notebook = panel.content;
    await this.tutor.turn(panel, true);
    const failed = this.justFailed.get(notebook);
    const needsRun = failed && !failed.isDisposed && !failed.node.querySelector(".hinttutor");
    if (needsRun && this.mayRerun()) {
      await NotebookActions.runCells(notebook, [failed], panel.sessionContext);
      await drawn(failed);
    }
    const cell = codeCellsAround(notebook, failed ?? notebook.activeCell).find(boxOf);
    if (cell) {
      await notebook.scrollToCell(cell);
      boxOf(cell)?.focus();
    } else {
      Notification.info("Hint Tutor is on. Run your code: where it fails, the tutor shows under the cell.", {
        autoClose: 6000,
      });
    }
  }
}

function boxOf(cell: Cell): HTMLInputElement | null {
  return cell.node.querySelector(BOX);
}

async function drawn(cell: Cell): Promise<void> {
  const end = Date.now() + DRAWING_MILLISECONDS;
  const isDrawing = (): boolean => Boolean(cell.node.querySelector(".ht-saved")) && !boxOf(cell);
  do {
    await new Promise((resolve) => setTimeout(resolve, 100));
  } while (isDrawing() && Date.now() < end);
}
