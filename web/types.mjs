// Writes the API's types from the OpenAPI files. `tsc` and ESLint need them; the bundler does not.
import { writeFile } from "node:fs/promises";

import openapiTS, { astToString } from "openapi-typescript";

import { specification } from "../schema/openapi.mjs";

const types = await openapiTS(specification, { defaultNonNullable: false, silent: true });
await writeFile(new URL("src/api/schema.d.ts", import.meta.url), astToString(types));
