/** The one action behind the toolbar button, the palette's command and the shortcut. */

import { Notification } from "@jupyterlab/apputils";
import { type Cell, CodeCell } from "@jupyterlab/cells";
import { type Notebook, NotebookActions, type NotebookPanel } from "@jupyterlab/notebook";

import { codeCellsAround } from "./cells";
import { tell } from "./kernel";
import { askedAbout } from "./page";
import type { Switch } from "./switch";

const LIVE = ".ht-live:not(.jupyter-widgets-disconnected)";
const BOX = `${LIVE} .ht-form:not([style*='none']) input`;
/** Widgets are drawn a little after their cell has finished. */
const DRAWING_MILLISECONDS = 10_000;

interface LastRun {
  cell: CodeCell;
  /** The name of what it raised. */
  error: string | undefined;
}

export class Asker {
  private readonly lastRun = new WeakMap<Notebook, LastRun>();

  constructor(
    private readonly tutor: Switch,
    private readonly mayRerun: () => boolean,
  ) {
    NotebookActions.executed.connect((_, { notebook, cell, error }) => {
      // A cell that was skipped after an earlier one failed has no count.
      if (cell instanceof CodeCell && cell.model.executionCount !== null) {
        this.lastRun.set(notebook, { cell, error: error?.errorName });
      }
    });
  }

  /** Goes to the panel of the cell that ran last, which gets one if it has none. */
  async ask(panel: NotebookPanel): Promise<void> {
    const notebook = panel.content;
    await this.tutor.turn(panel, true);
    const last = this.lastRun.get(notebook);
    const ran = last && !last.cell.isDisposed ? last : undefined;
    const active = notebook.activeCell;
    if (ran && !ran.error && active && boxOf(active)) {
      return goTo(notebook, active);
    }
    if (ran && !panelOf(ran.cell)) {
      await this.bringIn(panel, ran);
    }
    const cell = ran ? ran.cell : codeCellsAround(notebook, active).find(boxOf);
    if (cell && panelOf(cell)) {
      return goTo(notebook, cell);
    }
    Notification.info("Hint Tutor is on. Run your code: where it fails, the tutor shows under the cell.", {
      autoClose: 6000,
    });
  }

  /** A cell that worked is not run again: it may do things that must happen only once. */
  private async bringIn(panel: NotebookPanel, { cell, error }: LastRun): Promise<void> {
    if (error && this.mayRerun()) {
      askedAbout.set(cell.model.id, error);
      await NotebookActions.runCells(panel.content, [cell], panel.sessionContext);
      if (cell.model.outputs.toJSON().some(({ output_type }) => output_type === "display_data")) {
        await drawn(cell);
      }
    } else if (!error) {
      const { shown } = await tell(panel, "look");
      if (shown) {
        cell.model.outputs.add({ output_type: "display_data", data: shown, metadata: {} });
        await drawn(cell);
      }
    }
  }
}

function panelOf(cell: Cell): HTMLElement | null {
  return cell.node.querySelector(LIVE);
}

function boxOf(cell: Cell): HTMLInputElement | null {
  return cell.node.querySelector(BOX);
}

async function goTo(notebook: Notebook, cell: Cell): Promise<void> {
  await notebook.scrollToCell(cell);
  panelOf(cell)?.scrollIntoView({ block: "nearest" });
  void focusBox(cell);
}

/** The box may be drawn after the rest of its panel. A student who has moved on is left alone. */
async function focusBox(cell: Cell): Promise<void> {
  const moved = new AbortController();
  for (const type of ["keydown", "pointerdown"]) {
    document.addEventListener(type, moved.abort.bind(moved), { capture: true, signal: moved.signal });
  }
  await until(() => {
    const box = boxOf(cell);
    const isDone = moved.signal.aborted || (box !== null && box === document.activeElement);
    if (!isDone) {
      box?.focus();
    }
    return isDone;
  });
  moved.abort();
}

function drawn(cell: Cell): Promise<void> {
  return until(() => Boolean(panelOf(cell)?.querySelector("hinttutor-beacon")));
}

async function until(isDone: () => boolean): Promise<void> {
  const end = Date.now() + DRAWING_MILLISECONDS;
  while (!isDone() && Date.now() < end) {
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
}
