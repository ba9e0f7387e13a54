/**
 * Sends a notebook's code cells, as they stand in the editor, with each cell that is run
 * (hinttutor_ext/kernel/front_end.py). They travel in the request itself, so they are never late.
 */

import type { NotebookPanel } from "@jupyterlab/notebook";
import type { Kernel, KernelMessage } from "@jupyterlab/services";

const NAME = "hinttutor";
const MOST_CHARACTERS = 1_000_000;

/** By its id, each cell that the toolbar button is about to run again, with the error that ended it. */
export const askedAbout = new Map<string, string>();

export function sendCells(notebook: NotebookPanel): void {
  const follow = (): void => {
    const kernel = notebook.sessionContext.session?.kernel;
    if (kernel) {
      addCellsToRequests(kernel, notebook);
    }
  };
  notebook.sessionContext.kernelChanged.connect(follow);
  follow();
}

/** JupyterLab has no hook for a request's metadata. The connection is this notebook's own. */
function addCellsToRequests(kernel: Kernel.IKernelConnection, notebook: NotebookPanel): void {
  const request = kernel.requestExecute.bind(kernel);
  // Each reply says whether the tutor is loaded. Until there is one, the cells are offered once.
  let wanted: boolean | "unknown" = "unknown";
  kernel.requestExecute = (content, disposeOnDone, metadata) => {
    if (!metadata?.cellId) {
      // It may be the request that loads the tutor.
      wanted = content.code.includes(NAME) ? "unknown" : wanted;
      return request(content, disposeOnDone, metadata);
    }
    const id = metadata.cellId as string;
    const error = askedAbout.get(id);
    askedAbout.delete(id);
    const extended = {
      ...metadata,
      ...(wanted && { [NAME]: codeCellsOf(notebook) }),
      ...(error && { [`${NAME}Asked`]: error }),
    };
    wanted = wanted === true;
    const future = request(content, disposeOnDone, extended);
    future.done.then(
      (reply) => {
        wanted = asksForCells(reply) ?? wanted;
      },
      () => undefined, // Whoever ran the cell deals with a kernel that has gone.
    );
    return future;
  };
}

/** Undefined for a request that was skipped after an earlier one failed. */
function asksForCells({ content }: KernelMessage.IExecuteReplyMsg): boolean | undefined {
  const { payload } = content as { payload?: { source?: string }[] };
  return payload?.some(({ source }) => source === NAME);
}

/** The id and text of each. None where there is too much, and the kernel then reads the saved notebook. */
function codeCellsOf(notebook: NotebookPanel): [string, string][] {
  const cells = Array.from(notebook.model?.cells ?? [])
    .filter(({ type }) => type === "code")
    .map(({ sharedModel }): [string, string] => [sharedModel.getId(), sharedModel.getSource()]);
  return cells.reduce((sum, [, text]) => sum + text.length, 0) <= MOST_CHARACTERS ? cells : [];
}
