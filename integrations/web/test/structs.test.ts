import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as structs from "../src/structs.js";

const header = readFileSync("../../crates/ffi/include/motefx.h", "utf8").replace(/\/\/.*/g, "");

test("each struct has the header's fields, in its order", () => {
  const all = Object.values(structs).filter((item) => typeof item === "object" && "fields" in item);
  assert.ok(all.length > 10);
  for (const { declared, fields } of all) {
    const body = header.match(new RegExp(`struct ${declared} \\{([^}]*)\\}`))?.[1] ?? "";
    const inHeader = [...body.matchAll(/(\w+) (\*?)(\w+)(\[\d+\])?;/g)].map(
      ([, type, star, name, length = ""]) => `${name}: ${star || type}${length === "[1]" ? "" : length}`,
    );
    const snakeCase = (name: string) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
    assert.deepEqual(
      Object.entries(fields).map(([name, field]) => `${snakeCase(name)}: ${field.declared}`),
      inHeader,
    );
  }
});

test("each list of names has the header's numbers", () => {
  const { SHAPES, BLENDS, BLEND_FACTORS, CONTENTS, EVENT_KINDS, MANAGER_EVENT_KINDS, STATUSES } = structs;
  for (const [prefix, names] of Object.entries({
    SHAPE: SHAPES,
    BLEND: BLENDS,
    BLEND_FACTOR: BLEND_FACTORS,
    CONTENT: CONTENTS,
    EVENT_KIND: EVENT_KINDS,
    MANAGER_EVENT_KIND: MANAGER_EVENT_KINDS,
    STATUS: STATUSES,
  })) {
    assert.deepEqual(
      names.map((name, number) => `MOTEFX_${prefix}_${name.toUpperCase()} = ${number}`),
      header.match(new RegExp(`MOTEFX_${prefix}_(?!FACTOR)\\w+ = \\d+`, "g")),
    );
  }
  assert.ok(header.includes(`MOTEFX_RAMP_WIDTH ${structs.RAMP_WIDTH}\n`));
});
