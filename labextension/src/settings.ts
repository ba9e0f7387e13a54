import type { ISettingRegistry } from "@jupyterlab/settingregistry";

/** The properties of schema/plugin.json. */
type Setting = "showMarks" | "rerunFailedCell" | "alwaysOn";

export function isSet(settings: ISettingRegistry.ISettings, name: Setting): boolean {
  return settings.composite[name] === true;
}
