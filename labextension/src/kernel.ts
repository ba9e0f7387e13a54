/** All that the extension asks of a kernel is a `%tutor` command that a student could have typed. */

import type { NotebookPanel } from "@jupyterlab/notebook";
import { KernelMessage } from "@jupyterlab/services";

export interface Answer {
  /** The display that the command made, in each of its forms. */
  shown?: KernelMessage.IDisplayDataMsg["content"]["data"];
  printed: string;
}

export function hasPython(notebook: NotebookPanel): boolean {
  const { session, specsManager } = notebook.sessionContext;
  return specsManager.specs?.kernelspecs[session?.kernel?.name ?? ""]?.language === "python";
}

/**
 * Runs ahead of any cell that is sent later, and leaves nothing in the notebook or its history.
 * Rejects with a message that is fit to show.
 */
export async function tell(notebook: NotebookPanel, command: string): Promise<Answer> {
  const kernel = notebook.sessionContext.session?.kernel;
  if (!kernel || !hasPython(notebook)) {
    throw new Error("Hint Tutor needs a notebook with a running Python kernel.");
  }
  // Unlike `%load_ext`, this prints nothing where the tutor is already loaded.
  const code = `get_ipython().extension_manager.load_extension("hinttutor_ext")\n%tutor ${command}`;
  const future = kernel.requestExecute({ code, silent: true, allow_stdin: false, stop_on_error: false });
  const answer: Answer = { printed: "" };
  future.onIOPub = (message) => {
    if (KernelMessage.isStreamMsg(message)) {
      answer.printed += message.content.text;
    } else if (KernelMessage.isDisplayDataMsg(message)) {
      answer.shown = message.content.data;
    }
  };
  const { content } = await future.done;
  if (content.status === "error") {
    throw new Error(`Hint Tutor cannot run in this kernel: ${content.evalue}`);
  }
  if (content.status !== "ok") {
    throw new Error("The kernel skipped the request, as a cell before it failed. Try again.");
  }
  return answer;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
