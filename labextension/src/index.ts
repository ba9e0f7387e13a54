import { ILayoutRestorer, type JupyterFrontEnd, type JupyterFrontEndPlugin } from "@jupyterlab/application";
import { ICommandPalette } from "@jupyterlab/apputils";
import { EditorExtensionRegistry, IEditorExtensionRegistry } from "@jupyterlab/codemirror";
import { INotebookTracker } from "@jupyterlab/notebook";
import { ISettingRegistry } from "@jupyterlab/settingregistry";

import { Asker } from "./ask";
import { listenForBeacons } from "./beacon";
import { addCommands } from "./commands";
import { markField } from "./marks/editor";
import { Marks } from "./marks/marks";
import { sendCells } from "./page";
import { isSet } from "./settings";
import { Switch } from "./switch";
import { WeakSpots } from "./weak-spots";

const ID = "hinttutor:plugin";

async function activate(
  app: JupyterFrontEnd,
  notebooks: INotebookTracker,
  editors: IEditorExtensionRegistry,
  registry: ISettingRegistry,
  palette: ICommandPalette | null,
  restorer: ILayoutRestorer | null,
): Promise<void> {
  editors.addExtension({
    name: "hinttutor:marks",
    factory: () => EditorExtensionRegistry.createImmutableExtension(markField),
  });
  notebooks.forEach(sendCells);
  notebooks.widgetAdded.connect((_, notebook) => {
    sendCells(notebook);
  });
  const weakSpots = new WeakSpots(notebooks);
  app.shell.add(weakSpots, "right", { rank: 900 });
  restorer?.add(weakSpots, weakSpots.id);

  const marks = new Marks(notebooks);
  listenForBeacons((beacon) => {
    marks.take(beacon);
    if (beacon.hasFixed) {
      void weakSpots.refresh();
    }
  });

  passOnSaving(app);

  const settings = await registry.load(ID);
  const showMarks = (): void => {
    document.body.classList.toggle("hinttutor-shows-marks", isSet(settings, "showMarks"));
  };
  settings.changed.connect(showMarks);
  showMarks();

  const tutor = new Switch(() => isSet(settings, "alwaysOn"));
  notebooks.forEach((notebook) => {
    tutor.follow(notebook);
  });
  notebooks.widgetAdded.connect((_, notebook) => {
    tutor.follow(notebook);
  });
  const asker = new Asker(tutor, () => isSet(settings, "rerunFailedCell"));
  addCommands(app, palette, { notebooks, tutor, asker, weakSpots });
}

/** A widget's text box keeps every key to itself, so the notebook would not hear Ctrl+S. */
function passOnSaving(app: JupyterFrontEnd): void {
  const pass = (event: KeyboardEvent): void => {
    const isInPanel = event.target instanceof HTMLInputElement && event.target.closest(".hinttutor");
    if (isInPanel && (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "s") {
      app.commands.processKeydownEvent(event);
    }
  };
  document.addEventListener("keydown", pass, true);
}

const plugin: JupyterFrontEndPlugin<void> = {
  id: ID,
  description: "Marks hinted code, turns the tutor on from the toolbar, and shows weak spots.",
  autoStart: true,
  requires: [INotebookTracker, IEditorExtensionRegistry, ISettingRegistry],
  optional: [ICommandPalette, ILayoutRestorer],
  activate,
};

export default plugin;
