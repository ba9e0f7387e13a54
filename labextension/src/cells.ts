import type { Cell } from "@jupyterlab/cells";
import type { Notebook } from "@jupyterlab/notebook";

/** The code cells by their distance from one cell. Of two that are as near, the upper comes first. */
export function codeCellsAround(notebook: Notebook, centre: Cell | null): Cell[] {
  const cells = notebook.widgets;
  const middle = centre ? cells.indexOf(centre) : 0;
  return cells
    .map((cell, index) => ({ cell, distance: Math.abs(index - middle) }))
    .filter(({ cell }) => cell.model.type === "code")
    .sort((a, b) => a.distance - b.distance)
    .map(({ cell }) => cell);
}
