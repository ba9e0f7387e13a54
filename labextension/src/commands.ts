import type { JupyterFrontEnd } from "@jupyterlab/application";
import { type ICommandPalette, Notification } from "@jupyterlab/apputils";
import type { INotebookTracker, NotebookPanel } from "@jupyterlab/notebook";

import type { Asker } from "./ask";
import { tutorIcon } from "./icon";
import { messageOf } from "./kernel";
import type { Switch } from "./switch";
import type { WeakSpots } from "./weak-spots";

interface Parts {
  notebooks: INotebookTracker;
  tutor: Switch;
  asker: Asker;
  weakSpots: WeakSpots;
}

export function addCommands(app: JupyterFrontEnd, palette: ICommandPalette | null, parts: Parts): void {
  const { notebooks, tutor, asker, weakSpots } = parts;
  const inNotebook = (action: (notebook: NotebookPanel) => Promise<void>) => ({
    isEnabled: () => notebooks.currentWidget !== null,
    execute: async () => {
      try {
        await (notebooks.currentWidget && action(notebooks.currentWidget));
      } catch (error) {
        Notification.warning(messageOf(error), { autoClose: 10_000 });
      }
    },
  });
  const commands = {
    "hinttutor:ask": {
      label: "Ask Hint Tutor",
      caption: "Turn Hint Tutor on, and go to its question",
      icon: tutorIcon,
      ...inNotebook((notebook) => asker.ask(notebook)),
    },
    "hinttutor:turn-off": {
      label: "Turn Hint Tutor Off",
      ...inNotebook((notebook) => tutor.turn(notebook, false)),
    },
    "hinttutor:weak-spots": {
      label: "Show Weak Spots",
      execute: () => {
        app.shell.activateById(weakSpots.id);
      },
    },
  };
  for (const [command, options] of Object.entries(commands)) {
    app.commands.addCommand(command, options);
    palette?.addItem({ command, category: "Hint Tutor" });
  }
  notebooks.currentChanged.connect(() => {
    app.commands.notifyCommandChanged("hinttutor:ask");
  });
}
