// Runs bytecode.py under Pyodide: node compile.js PYODIDE_FOLDER WORK_FOLDER

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [pyodideFolder, workFolder] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${pyodideFolder}/pyodide.mjs`).href);
const pyodide = await loadPyodide({ env: { PYTHONHASHSEED: "0" } });
pyodide.mountNodeFS("/files", workFolder);
pyodide.runPython(readFileSync(new URL("bytecode.py", import.meta.url), "utf8"));
