// Bundles the styles, the fonts and Monaco into the site. Trunk runs this; run alone, it refreshes dist/.
import { build } from "esbuild";

await build({
  entryPoints: {
    main: "style/main.css",
    monaco: "js/monaco.ts",
    "monaco-worker": "monaco-editor/editor/editor.worker",
  },
  outdir: `${process.env.TRUNK_STAGING_DIR ?? "dist"}/assets`,
  bundle: true,
  format: "esm",
  minify: true,
  loader: { ".ttf": "file", ".woff2": "file" },
  logLevel: "warning",
});
