import { createRequire } from "node:module";
import Ajv from "ajv";
import { faulty, lint } from "../support/faulty.ts";
import { corpus, expect, test } from "../support/index.ts";
import { smallFlow } from "../support/screens.ts";

const require = createRequire(import.meta.url);
const ajv = new Ajv({ schemaId: "auto", allErrors: true, format: "full" });
ajv.addMetaSchema(require("ajv/lib/refs/json-schema-draft-04.json"));
const validate = ajv.compile(require("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"));

function complaints(log: unknown): unknown[] {
  validate(log);
  return validate.errors ?? [];
}

test("SARIF fits its schema, and describes each rule that it names", () => {
  const files = [...faulty, ...corpus, { name: "a b:%#б.json", text: '{"nodes": [' }];
  const paths = [".", "missing.json", test.info().outputPath("absolute path.json")];
  const log = JSON.parse(lint(files, [...paths, "--format", "sarif"]));
  expect(complaints(log)).toEqual([]);

  const [{ results, tool }] = log.runs;
  const codes = JSON.parse(lint([], [...paths, "--format", "json"])).map((found: any) => found.code);
  expect(results.map((result: any) => result.ruleId)).toEqual(codes);
  expect(new Set(tool.driver.rules.map((rule: any) => rule.id))).toEqual(new Set(codes));

  results[0].level = "hint";
  expect(complaints(log)).toHaveLength(1);
});

test("SARIF without findings fits its schema", () => {
  const log = JSON.parse(lint([smallFlow()], [".", "--format", "sarif"]));
  expect([complaints(log), log.runs[0].results]).toEqual([[], []]);
});
