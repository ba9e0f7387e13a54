/** Keeps one mark for each cell that shows a panel, for as long as it shows one. */

import { type Cell, CodeCell } from "@jupyterlab/cells";
import { CodeMirrorEditor } from "@jupyterlab/codemirror";
import type { INotebookTracker, Notebook } from "@jupyterlab/notebook";

import type { Beacon, Mark } from "../beacon";
import { codeCellsAround } from "../cells";
import { draw } from "./editor";
import { locate } from "./locate";

interface Shown {
  mark: Mark | null;
  erase?: () => void;
}

export class Marks {
  private readonly shown = new WeakMap<Cell, Shown>();

  constructor(private readonly notebooks: INotebookTracker) {}

  take({ element, mark }: Beacon): void {
    const notebook = this.notebooks.find(({ node }) => node.contains(element))?.content;
    const owner = notebook?.widgets.find(({ node }) => node.contains(element));
    if (!notebook || !(owner instanceof CodeCell)) {
      return;
    }
    if (!this.shown.has(owner)) {
      this.clearWithOutputs(owner);
      void showLineNumbers(owner);
    }
    // A beacon also appears again each time that its cell is scrolled back into view.
    if (JSON.stringify(mark) !== JSON.stringify(this.shown.get(owner)?.mark)) {
      void this.replace(notebook, owner, mark);
    }
  }

  private async replace(notebook: Notebook, owner: Cell, mark: Mark | null): Promise<void> {
    this.clear(owner);
    const shown: Shown = { mark };
    this.shown.set(owner, shown);
    const target = mark && locate(mark, codeCellsAround(notebook, owner));
    await target?.ready; // A cell far off the screen has no editor yet.
    if (mark && target?.editor instanceof CodeMirrorEditor && this.shown.get(owner) === shown) {
      void showLineNumbers(target);
      shown.erase = draw(target.editor.editor, mark);
    }
  }

  private clearWithOutputs(owner: CodeCell): void {
    owner.model.outputs.changed.connect((outputs) => {
      if (outputs.length === 0) {
        this.clear(owner);
      }
    });
    owner.disposed.connect(() => {
      this.clear(owner);
    });
  }

  private clear(owner: Cell): void {
    this.shown.get(owner)?.erase?.();
    this.shown.set(owner, { mark: null });
  }
}

/** The tutor cites lines by their numbers, which JupyterLab hides by default. */
async function showLineNumbers(cell: Cell): Promise<void> {
  await cell.ready;
  cell.editor?.setOption("lineNumbers", true);
}
