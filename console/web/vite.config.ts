import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { defineConfig, type Plugin } from "vite";

const LICENSES = "console-licenses.md";

/** Adds the gzipped copies that the backend serves, and the licences that Vite does not find. */
const finish: Plugin = {
  name: "finish",
  writeBundle({ dir = "" }) {
    for (const name of ["console.js", "console.css"]) {
      writeFileSync(join(dir, `${name}.gz`), gzipSync(readFileSync(join(dir, name)), { level: 9 }));
    }
    for (const font of ["@fontsource-variable/inter", "@fontsource-variable/jetbrains-mono"]) {
      const license = readFileSync(join("node_modules", font, "LICENSE"), "utf8");
      appendFileSync(join(dir, LICENSES), `\n## ${font}\n\n${license}`);
    }
  },
};

// The names are fixed, because CMakeLists.txt lists them.
export default defineConfig({
  base: "/assets/",
  plugins: [finish],
  build: {
    assetsInlineLimit: 0,
    license: { fileName: LICENSES },
    modulePreload: false,
    rolldownOptions: {
      output: {
        entryFileNames: "console.js",
        assetFileNames: ({ names }) =>
          names[0]?.endsWith(".css") ? "console.css" : "[name][extname]",
      },
    },
  },
});
