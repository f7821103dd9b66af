// The page's tokens reach into the shadow root, so this one theme is both light and dark.

import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

/** A hue, moved towards the text's colour until it can be read. */
const ink = (hue: string): string => `color-mix(in srgb, var(--hue-${hue}) 62%, var(--text))`;
const wash = (percent: number): string => `color-mix(in srgb, var(--accent) ${percent}%, transparent)`;
const BORDER = "1px solid var(--border)";
const CONTROL = { border: BORDER, borderRadius: "var(--radius-2)", background: "var(--surface)", color: "inherit", font: "inherit" };

const colours = HighlightStyle.define([
  { tag: tags.propertyName, color: ink("violet") },
  { tag: [tags.number, tags.bool, tags.null], color: ink("orange") },
  { tag: [tags.labelName, tags.typeName, tags.keyword], color: ink("teal") },
  { tag: tags.comment, color: "var(--text-2)", fontStyle: "italic" },
  { tag: [tags.punctuation, tags.meta], color: "var(--text-2)" },
]);

const frame = EditorView.theme({
  "&": { height: "100%", background: "var(--surface)", color: "var(--text)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { font: "12.5px/20px var(--font-mono)" },
  ".cm-content": { padding: "var(--space-3) 0 30vh", caretColor: "var(--text)" },
  ".cm-line": { paddingRight: "var(--space-4)" },
  ".cm-gutters": { border: "0", background: "var(--surface)", color: "var(--text-3)" },
  ".cm-activeLine": { background: wash(7) },
  ".cm-activeLineGutter": { background: wash(7), color: "var(--text)" },
  "&.cm-focused .cm-matchingBracket, .cm-searchMatch": { background: wash(22) },
  ".cm-searchMatch-selected": { outline: "1px solid var(--accent)" },
  ".cm-foldPlaceholder": { ...CONTROL, padding: "0 var(--space-1)" },
  ".cm-lint-marker": { content: "normal", width: "8px", height: "8px", margin: "3px 0 0 4px", borderRadius: "50%", background: "var(--text-3)" },
  ".cm-lint-marker-error": { background: "var(--danger)" },
  ".cm-lint-marker-warning": { background: "var(--hue-amber)" },
  ".cm-tooltip": { ...CONTROL, maxWidth: "460px", boxShadow: "var(--shadow-2)" },
  ".cm-diagnostic": { padding: "var(--space-1) var(--space-2)", font: "13px/20px var(--font)" },
  ".cm-diagnosticAction": { ...CONTROL, display: "block", margin: "var(--space-1) 0", padding: "0 var(--space-2)", color: "var(--accent)", fontWeight: "500" },
  ".cm-panels": { background: "var(--surface-2)", color: "var(--text)", font: "12px/20px var(--font)" },
  ".cm-panels-top": { borderBottom: BORDER },
  ".cm-textfield, .cm-button": CONTROL,
  ".cm-panel.cm-search [name=close]": { color: "inherit" },
});

export const theme: Extension = [frame, syntaxHighlighting(colours)];
