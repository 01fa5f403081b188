import { test } from "node:test";
import { checkVectors, isLarge, VECTOR_CIPHERS } from "../support/vectors.ts";

for (const name of VECTOR_CIPHERS.filter(isLarge))
  test(`${name} agrees with its vectors`, () => checkVectors(name));
