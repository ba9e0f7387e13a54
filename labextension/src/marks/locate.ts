/** Finds the code of a mark by its text, as cells are copied, moved and deleted. */

import type { Cell } from "@jupyterlab/cells";

import type { Mark } from "../beacon";

/** The first of the cells that are most like the mark's source, unless its marked lines have changed. */
export function locate(mark: Mark, cells: Cell[]): Cell | undefined {
  const read = mark.source.split("\n");
  const wanted = read.flatMap((line, index) => (isComparable(line) ? [index] : []));
  let best: { cell: Cell; same: number[] } | undefined;
  for (const cell of cells) {
    const typed = cell.model.sharedModel.getSource().split(/\r\n?|\n/);
    // The tutor drops an indent or a `%time` from the start of a line.
    const same = wanted.filter((index) => typed[index]?.trimEnd().endsWith(read[index]?.trim() ?? ""));
    if (typed.length >= mark.last && same.length > (best?.same.length ?? wanted.length / 2)) {
      best = { cell, same };
    }
  }
  const same = new Set(best?.same);
  const isIntact = wanted.every((index) => same.has(index) || index < mark.first - 1 || index >= mark.last);
  return isIntact ? best?.cell : undefined;
}

/** The tutor reads a magic as a comment or as `pass`. */
function isComparable(line: string): boolean {
  return !/^\s*(#.*|pass)?\s*$/.test(line);
}
