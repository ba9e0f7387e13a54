/** Turns the tutor on and off for a notebook, and keeps it so when the kernel restarts. */

import type { NotebookPanel } from "@jupyterlab/notebook";

import { hasPython, tell } from "./kernel";

export class Switch {
  private readonly chosen = new WeakMap<NotebookPanel, boolean>();

  constructor(private readonly isOnByDefault: () => boolean) {}

  async turn(notebook: NotebookPanel, on: boolean): Promise<void> {
    await tell(notebook, on ? "on" : "off");
    this.chosen.set(notebook, on);
  }

  follow(notebook: NotebookPanel): void {
    const { sessionContext } = notebook;
    let isFresh = true;
    const restore = (): void => {
      if (isFresh && sessionContext.session?.kernel?.connectionStatus === "connected") {
        isFresh = false;
        if ((this.chosen.get(notebook) ?? this.isOnByDefault()) && hasPython(notebook)) {
          // Nobody asked just now, so a kernel without the package is no cause for a message.
          tell(notebook, "on").catch(console.warn);
        }
      }
    };
    sessionContext.kernelChanged.connect(() => {
      isFresh = true;
      restore();
    });
    sessionContext.statusChanged.connect((_, status) => {
      isFresh ||= status === "restarting" || status === "autorestarting";
    });
    sessionContext.connectionStatusChanged.connect(restore);
    restore();
  }
}
