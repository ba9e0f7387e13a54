/**
 * Each live panel holds one hidden element that says what to mark (hinttutor_ext/kernel/display/beacon.py).
 * It travels with the panel's widgets, so it is back after a page reload with no channel of its own.
 */

export interface Mark {
  /** The cell as the tutor read it, line for line. Lines that it did not need are blank. */
  source: string;
  kind: "region" | "line";
  /** Counted from 1, and both included. */
  first: number;
  last: number;
  expression: string | null;
}

export interface Beacon {
  element: HTMLElement;
  mark: Mark | null;
  /** Whether a bug has just been fixed or explained. */
  hasFixed: boolean;
}

export function listenForBeacons(take: (beacon: Beacon) => void): void {
  customElements.define(
    "hinttutor-beacon",
    class extends HTMLElement {
      connectedCallback(): void {
        const mark = JSON.parse(this.dataset.mark ?? "null") as Mark | null;
        take({ element: this, mark, hasFixed: Boolean(this.dataset.fixed) });
      }
    },
  );
}
