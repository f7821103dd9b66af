// Colours for a module that is written as literals. The whole grammar would be far larger, for code that never opens here.

import { StreamLanguage, type StringStream } from "@codemirror/language";

interface State {
  /** What ends the comment or text that is open. */
  closer: string | null;
  depth: number;
}

const WORD = /^[\p{L}\p{N}_$]+/u;
const KEYWORD = /^(import|export|default|from|const|as|satisfies|type|interface)$/;

function inside(stream: StringStream, state: State, closer: string): string {
  const isComment = closer === "*/";
  while (state.closer && !stream.eol()) {
    if (stream.match(closer)) state.closer = null;
    else if (stream.next() === "\\" && !isComment) stream.next();
  }
  if (isComment) return "comment";
  if (closer !== "`" && !stream.string.endsWith("\\")) state.closer = null;
  return stream.match(/^\s*:/, false) ? "propertyName" : "string";
}

function token(stream: StringStream, state: State): string | null {
  if (state.closer) return inside(stream, state, state.closer);
  if (stream.eatSpace()) return null;
  if (stream.match(/^\/\/.*/)) return "comment";
  if (stream.match(/^(\/\*|["'`])/)) {
    state.closer = stream.current() === "/*" ? "*/" : stream.current();
    return inside(stream, state, state.closer);
  }
  if (!stream.match(WORD)) {
    const sign = stream.next() ?? "";
    state.depth = Math.max(0, state.depth + Number("{[".includes(sign)) - Number("}]".includes(sign)));
    return "punctuation";
  }
  const word = stream.current();
  if (stream.match(/^\s*:/, false)) return "propertyName";
  if (/^(\d|(true|false|null|undefined)$)/.test(word)) return "number";
  return KEYWORD.test(word) ? "keyword" : null;
}

export const typescript = StreamLanguage.define<State>({
  startState: () => ({ closer: null, depth: 0 }),
  token,
  indent: (state, after, { unit }) => (state.closer ? 0 : Math.max(0, state.depth - Number(/^[}\]]/.test(after))) * unit),
  languageData: { commentTokens: { line: "//", block: { open: "/*", close: "*/" } }, indentOnInput: /^\s*[}\]]$/ },
});
