import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { parseYaml } from "../../../src/profile/syntax/parse-yaml.ts";
import { at } from "../../../src/profile/syntax/yaml.ts";

const parse = (text) => parseYaml({ file: "a.yaml", text, lineOf: (index) => index + 1 });

function plain({ text, items, fields }) {
  if (fields) return Object.fromEntries([...fields].map(([key, field]) => [key, plain(field)]));
  return items?.map(plain) ?? text ?? null;
}

test("reads what another library wrote, in every style", () => {
  // That library leaves a colon at a line's end unquoted, which is not YAML.
  const words = fc
    .string({ unit: fc.constantFrom(..."ab1 \n:#-'\"[]{},&*é") })
    .map((text) => `x${text.replaceAll(":\n", "")}x`);
  const { map } = fc.letrec((tie) => ({
    value: fc.oneof({ maxDepth: 3 }, words, fc.constant(null), fc.array(tie("value"), { maxLength: 3 }), tie("map")),
    map: fc.dictionary(words, tie("value"), { maxKeys: 3, noNullPrototype: true }),
  }));
  const options = fc.record({
    collectionStyle: fc.constantFrom("any", "flow"),
    defaultStringType: fc.constantFrom("PLAIN", "QUOTE_SINGLE", "QUOTE_DOUBLE"),
  });
  fc.assert(
    fc.property(map, options, (value, style) => {
      expect(parse(stringify({ value }, style)).map(plain)).toEqual([{ value }]);
    }),
    { seed: 18, numRuns: 300 },
  );
});

test("takes a closing bracket right below its key", () => {
  const [root] = parse('kafka:\n  command: [\n    "a",\n  ]\nenvironment: {\n  b: 1\n}\nlast: 2\n');
  expect(plain(root)).toEqual({ kafka: { command: ["a"] }, environment: { b: "1" }, last: "2" });
  expect(at(root, "last").line).toBe(8);
});

test("gives a value its key's line, a literal block its header's, and an alias its anchor's", () => {
  const [root] = parse("a:\n  &one 1\nb: |\n\n  text\nc: *one\nd:\ne: !reset\n");
  expect([..."abcde"].map((key) => at(root, key).line)).toEqual([1, 3, 2, 7, 8]);
  expect([at(root, "b").text, at(root, "e").tag]).toEqual(["\ntext\n", "!reset"]);
});

test("lets a map's own key beat a merged one, before or after it", () => {
  const [root] = parse("base: &base { a: 1, b: 1, c: 1 }\nown: { a: 2, <<: *base, b: 2 }");
  expect(plain(at(root, "own"))).toEqual({ a: "2", b: "2", c: "1" });
});

test.each([
  ["base: &base { a: 1 }\nown:\n  <<: *base\n  a: 2\n  a: 3", "a.yaml:5: not valid YAML: a key appears twice"],
  ["a: &one 1\n---\nb: *one", "a.yaml:3: not valid YAML: an alias has no anchor"],
  ["a:\n\tb: 1", "a.yaml:2: not valid YAML: a tab"],
  ['a: "open\nb: 1\nc: 2', "a.yaml:2: not valid YAML: the indentation is off, or a quote"],
  ["a: [1,\nb: 1\n]", "a.yaml:2: not valid YAML: the indentation is off, or a quote or bracket"],
  ["a: 1\nb: \u001b[0m", "a.yaml:2: not valid YAML: it has a control character"],
  [`a: ${"[".repeat(500)}`, "a.yaml:1: not valid YAML: it is nested more than 100 deep"],
  ["password: !hunter2!x y", /^a.yaml:1: not valid YAML: unexpected text(?!.*hunter2)/s],
])("refuses %j", (text, message) => {
  expect(() => parse(text)).toThrow(message);
});
