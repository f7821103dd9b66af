// The Source view's editor. `npm run build` bundles this with CodeMirror into assets/vendor.
// editor-ui/src/source/code_editor.rs is the other side of it.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import { yaml } from "@codemirror/lang-yaml";
import { bracketMatching, foldGutter, foldKeymap, indentOnInput } from "@codemirror/language";
import { type Diagnostic, lintGutter, nextDiagnostic, setDiagnostics } from "@codemirror/lint";
import { diff } from "@codemirror/merge";
import { search, searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type Extension, Transaction } from "@codemirror/state";
import {
  EditorView,
  type ViewUpdate,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { theme } from "./theme.ts";
import { typescript } from "./typescript.ts";

type Syntax = "json" | "yaml" | "ts";
type Happening = "typed" | "moved" | "left" | "fix";
/** A fix comes with the places of its mark and of itself. */
type Tell = (what: Happening, mark?: number, fix?: number) => void;

/** Both count from 1, and the column in characters. */
interface Position {
  line: number;
  column: number;
}

interface Mark {
  position: Position;
  severity: Diagnostic["severity"];
  message: string;
  fixes: string[];
}

const LANGUAGES: Record<Syntax, Extension> = { json: json(), yaml: yaml(), ts: typescript };
const HIGH_SURROGATES = /[\ud800-\udbff]/g;

export function mount(host: HTMLElement, text: string, tell: Tell): CodeEditor {
  return new CodeEditor(host, text, tell);
}

class CodeEditor {
  readonly #view: EditorView;
  readonly #tell: Tell;
  readonly #language = new Compartment();
  readonly #lock = new Compartment();

  constructor(host: HTMLElement, text: string, tell: Tell) {
    this.#tell = tell;
    const updated = (update: ViewUpdate): void => {
      if (update.transactions.some((change) => change.annotation(Transaction.remote))) return;
      if (update.docChanged) tell("typed");
      else if (update.selectionSet) tell("moved");
    };
    const extensions = [
      lintGutter(),
      lineNumbers(),
      foldGutter(),
      highlightActiveLine(),
      highlightActiveLineGutter(),
      highlightSpecialChars(),
      history(),
      indentOnInput(),
      bracketMatching(),
      search({ top: true }),
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...foldKeymap, { key: "F8", run: nextDiagnostic }]),
      EditorView.lineWrapping,
      // A notice may cover the foot of the view.
      EditorView.scrollMargins.of(() => ({ bottom: 120 })),
      EditorView.contentAttributes.of({ "aria-label": "The file's text", tabindex: "0" }),
      EditorView.updateListener.of(updated),
      this.#language.of([]),
      this.#lock.of([]),
      theme,
    ];
    // In a shadow root CodeMirror constructs its style sheets, which the content security policy allows.
    const root = host.attachShadow({ mode: "open" });
    this.#view = new EditorView({ doc: text, extensions, parent: root, root });
    this.#view.contentDOM.addEventListener("blur", () => queueMicrotask(() => tell("left")));
    // Outside the root these seem to come from a plain element, so the page's shortcuts would act on them.
    for (const type of ["copy", "cut", "paste", "drop"]) host.addEventListener(type, (event) => event.stopPropagation());
    host.addEventListener("keydown", (event) => {
      const opensCommands = (event.ctrlKey || event.metaKey) && event.code === "KeyK" && !event.defaultPrevented;
      if (!opensCommands) event.stopPropagation();
    });
  }

  text(): string {
    return this.#view.state.doc.toString();
  }

  isComposing(): boolean {
    return this.#view.composing;
  }

  hasFocus(): boolean {
    return this.#view.hasFocus;
  }

  /** Replaces only what differs, so that the caret, the scroll and the history stay with their text. */
  show(text: string, syntax: Syntax): void {
    const changes = diff(this.text(), text, { timeout: 100 }).map((change) => ({
      from: change.fromA,
      to: change.toA,
      insert: text.slice(change.fromB, change.toB),
    }));
    const isSame = this.#language.get(this.#view.state) === LANGUAGES[syntax];
    const effects = isSame ? [] : this.#language.reconfigure(LANGUAGES[syntax]);
    this.#view.dispatch({ changes, effects, annotations: [Transaction.remote.of(true), Transaction.addToHistory.of(false)] });
  }

  /** A `Position`, as JSON. */
  caret(): string {
    const { doc, selection } = this.#view.state;
    const line = doc.lineAt(selection.main.head);
    const before = line.text.slice(0, selection.main.head - line.from);
    return JSON.stringify({ line: line.number, column: before.replace(HIGH_SURROGATES, "").length + 1 });
  }

  reveal(line: number, column: number): void {
    const anchor = this.#offset({ line, column });
    const effects = EditorView.scrollIntoView(anchor, { y: "start", yMargin: 96 });
    this.#view.dispatch({ selection: { anchor }, effects, annotations: Transaction.remote.of(true) });
  }

  setReadOnly(isReadOnly: boolean): void {
    if (this.#view.state.readOnly === isReadOnly) return;
    this.#view.dispatch({ effects: this.#lock.reconfigure(EditorState.readOnly.of(isReadOnly)) });
  }

  focus(): void {
    this.#view.focus();
  }

  /** `marks` is a list of `Mark`, as JSON. */
  mark(marks: string): void {
    const { state } = this.#view;
    const diagnostic = ({ position, severity, message, fixes }: Mark, mark: number): Diagnostic => {
      const from = this.#offset(position);
      const actions = fixes.map((label, fix) => ({ name: label.replaceAll("`", ""), apply: () => this.#tell("fix", mark, fix) }));
      // A file may be all on one line.
      return { from, to: Math.min(state.doc.lineAt(from).to, from + 80), severity, message, actions: state.readOnly ? [] : actions };
    };
    this.#view.dispatch(setDiagnostics(state, (JSON.parse(marks) as Mark[]).map(diagnostic)));
  }

  destroy(): void {
    this.#view.destroy();
  }

  #offset({ line, column }: Position): number {
    const { doc } = this.#view.state;
    const { from, text } = doc.line(Math.min(line, doc.lines));
    let units = column - 1;
    for (const pair of text.matchAll(HIGH_SURROGATES)) {
      if (pair.index >= units) break;
      units++;
    }
    return from + Math.min(units, text.length);
  }
}
