import { writeFileSync } from "node:fs";
import { packagePath } from "../src/node/paths.ts";
import { GENERATED } from "./files.ts";

for (const [name, text] of GENERATED) writeFileSync(packagePath(`circuits/generated/${name}`), text());
