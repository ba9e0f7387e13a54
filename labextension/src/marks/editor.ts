/** Draws marks in one editor. A mark follows its code through edits elsewhere, and goes when that code changes. */

import { type ChangeDesc, type Range, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";

import type { Mark } from "../beacon";

interface Placed {
  mark: Mark;
  from: number;
  to: number;
}

const add = StateEffect.define<Mark>();
const remove = StateEffect.define<Mark>();

export const markField = StateField.define<Placed[]>({
  create: () => [],
  update(before, { changes, effects, startState, newDoc }) {
    let placed = before
      .map((old) => ({ old, moved: follow(old, changes, newDoc) }))
      .filter(({ old, moved }) => textOf(old, startState.doc) === textOf(moved, newDoc))
      .map(({ moved }) => moved);
    for (const effect of effects) {
      if (effect.is(add) && effect.value.last <= newDoc.lines) {
        const mark = effect.value;
        placed = [...placed, { mark, from: newDoc.line(mark.first).from, to: newDoc.line(mark.last).to }];
      } else if (effect.is(remove)) {
        placed = placed.filter(({ mark }) => mark !== effect.value);
      }
    }
    return placed;
  },
  provide: (field) =>
    EditorView.decorations.compute([field], (state) =>
      Decoration.set(
        state.field(field).flatMap((placed) => decorate(placed, state.doc)),
        true,
      ),
    ),
});

/** Returns a function that takes the mark away again. */
export function draw(view: EditorView, mark: Mark): () => void {
  view.dispatch({ effects: add.of(mark) });
  return () => {
    view.dispatch({ effects: remove.of(mark) });
  };
}

function follow({ mark, from, to }: Placed, changes: ChangeDesc, doc: Text): Placed {
  return { mark, from: doc.lineAt(changes.mapPos(from, 1)).from, to: doc.lineAt(changes.mapPos(to, -1)).to };
}

function textOf({ from, to }: Placed, doc: Text): string {
  return doc.sliceString(from, to);
}

function decorate(placed: Placed, doc: Text): Range<Decoration>[] {
  const { kind, expression } = placed.mark;
  const ranges: Range<Decoration>[] = [];
  for (let line = doc.lineAt(placed.from).number; line <= doc.lineAt(placed.to).number; line++) {
    ranges.push(Decoration.line({ class: `hinttutor-mark-${kind}` }).range(doc.line(line).from));
  }
  if (expression) {
    const start = placed.from + textOf(placed, doc).indexOf(expression);
    if (start >= placed.from) {
      ranges.push(
        Decoration.mark({ class: "hinttutor-mark-expression" }).range(start, start + expression.length),
      );
    }
  }
  return ranges;
}
