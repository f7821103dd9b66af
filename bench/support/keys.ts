import type { Subject } from "../flows/subjects.ts";

export interface Prompt {
  key: number;
  text: string;
}

/** The prompts of a JSON flow that has just been imported. An import numbers a file's entries in the order of its text. */
export function promptsOf({ text, format }: Subject): Prompt[] {
  const found: Prompt[] = [];
  let next = 0;
  const visit = ([name, value]: [string, unknown]): void => {
    const key = next++;
    if (name === format.field && typeof value === "string") found.push({ key, text: value });
    if (value instanceof Object) Object.entries(value).forEach(visit);
  };
  visit(["", JSON.parse(text)]);
  return found;
}
